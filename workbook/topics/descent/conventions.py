"""The known mistakes that another book may make all along, as its convention."""

from collections.abc import Iterator

from workbook.exercise.kind import Convention
from workbook.exercise.lines import Answers
from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.topics.descent.step import IN_TURN, SAG_SEEN, SAG_STALE, Descent
from workbook.topics.descent.walk import walk

_HOW = {
    IN_TURN: "if the weights are updated one after another, not all at once",
    SAG_SEEN: "if SAG averages over the samples visited so far, not over all",
    SAG_STALE: "if SAG keeps a sample's first gradient when it is visited again",
    GRADIENT_ADDED: "if the gradient is added, not subtracted",
}


def answers_of(descent: Descent, places: int | None, mistake: str | None = None) -> Answers:
    """A run that breaks off lacks its later answers."""
    return walk(descent, descent.batches, places=places, mistake=mistake).answers(by_sample=True)


def mistaken_conventions(descent: Descent, places: int | None) -> Iterator[Convention]:
    for mistake, how in _HOW.items():
        if mistake in descent.mistakes:
            yield Convention(how, answers_of(descent, places, mistake))
