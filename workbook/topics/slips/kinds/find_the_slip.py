"""Shows another kind's exercise worked with one known mistake, which the student finds and mends."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, fields, make_dataclass
from functools import cache
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.exercise import readers
from workbook.exercise.answer_types import NumberAnswer
from workbook.exercise.calculation import as_answer, is_numeric
from workbook.exercise.keys import fill, is_drawn, key, left_out, read_keys
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Lines
from workbook.exercise.readers import with_whole_words
from workbook.exercise.settings import Settings
from workbook.exercise.slips import NumberedLine, Slip, SlipRun, numbered_lines, run_with_slip
from workbook.exercise.steps import Link, Role, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Expr, Matrix, Name, Tuple, variables_of
from workbook.maths.failures import Undecidable
from workbook.topics import find_kind, kind_names

_ATTEMPTS = 40
_USUAL = "regression-descent"
_STEP, _VALUE, _WORKING = Name("step"), Name("value"), Name("working")


@dataclass(frozen=True, kw_only=True)
class Keys:
    of: str = key(
        readers.one_of(*kind_names()),
        "The kind to work, whose keys apply too. It needs lines of working by hand, which `choice`, `fit` and "
        '`model-comparison` lack. Write a derivation\'s own `of` as `derivation = "ridge"`.',
        _USUAL,
    )
    mistake: str = key(readers.text, "Which known mistake to make, such as `gradient-added` or `inner-lost`.")
    step: int = key(readers.whole(1, limits.SLIP_LINES), "The number of the wrong line of the working.")


@cache
def _keys_with(of: str) -> type[Keys]:
    """Returns the class that has the other kind's keys and our own. Its own `of`, if it has one, takes its name."""
    theirs = find_kind(of).keys
    clashing = [(of, str, copy(one)) for one in fields(theirs) if one.name == "of"]
    ours = [("of", str, copy(fields(Keys)[0]))]
    joined = make_dataclass(f"Keys of {of}", clashing + ours, bases=(theirs, Keys), frozen=True, kw_only=True)
    joined.__module__ = __name__
    return joined


def _theirs(keys: Any) -> Any:
    """Returns the keys as the other kind takes them."""
    return replace(keys, of=getattr(keys, keys.of), **{keys.of: None}) if _clashes(keys.of) else keys


def _ours(keys: Any, of: str) -> Keys:
    """Undoes `_theirs`."""
    ours: Keys = replace(keys, of=of, **{of: keys.of}) if _clashes(of) else keys
    return ours


def _clashes(of: str) -> bool:
    return hasattr(find_kind(of).keys, "of")


def __getattr__(name: str) -> type[Keys]:
    """Lets pickle find those classes, for keys that pass between processes."""
    if not name.startswith("Keys of "):
        raise AttributeError(name)
    return _keys_with(name.removeprefix("Keys of "))


class _OfAnother(Kind[Keys]):
    """A kind whose keys include those of the kind that `of` names."""

    def wording_of(self, given: Mapping[str, Any]) -> tuple[str, ...]:
        return find_kind(given.get("of", _USUAL)).wording

    def read(self, table: Mapping[str, object], also: tuple[str, ...] = ()) -> Keys:
        of = read_keys(Keys, {"of": table.get("of", _USUAL)}).of
        if not find_kind(of).can_hide_a_slip:
            served = ", ".join(name for name in kind_names() if find_kind(name).can_hide_a_slip)
            raise InputError(f"`of`: {of} has no lines of working to hide a slip in. Choose from: {served}.")
        return self.settle(read_keys(_keys_with(of), with_whole_words(table), also))


def settle(asked: Keys) -> Keys:
    kind = find_kind(asked.of)
    if not is_drawn(asked.mistake) and asked.mistake not in (known := kind.mistakes_of(_theirs(asked))):
        raise InputError(f"`mistake`: {asked.of} has no `{asked.mistake}`. {suggestion(asked.mistake, known)}")
    return _ours(kind.settle(_theirs(asked)), asked.of)


def draw(asked: Keys, random: Random) -> Keys | None:
    kind: Kind[Keys] = find_kind(asked.of)
    places: Sequence[Slip] = []
    is_open = bool(set(left_out(asked)) - {"mistake", "step"})
    for attempt in range(_ATTEMPTS if is_open else 1):
        # The other kind must not take our own two keys for ones that it has to draw.
        keys: Keys = _theirs(fill(asked, mistake="", step=0))
        keys = kind.settle(kind.for_a_slip(keys, random) if kind.for_a_slip else keys)
        keys = _ours(kind.complete(keys, random), asked.of)
        # A draw is not told the settings, so it prefers a slip that shows with hardly any decimals.
        places = _worked(keys, Settings(decimals=1) if is_open and attempt < _ATTEMPTS // 2 else Settings()).places
        fitting = [
            slip
            for slip in places
            if (is_drawn(asked.step) or slip.line == asked.step)
            and (is_drawn(asked.mistake) or slip.mistake == asked.mistake)
        ]
        # Each mistake is as likely as another, however many lines have a place for it.
        mistakes = list(dict.fromkeys(slip.mistake for slip in fitting))
        for mistake in random.sample(mistakes, len(mistakes)):
            slip = random.choice([slip for slip in fitting if slip.mistake == mistake])
            with suppress(InputError):
                if _worked(keys, Settings(), slip).places:
                    return replace(keys, mistake=slip.mistake, step=slip.line)
    raise _no_place(places, "`mistake` and `step` fit no line of the working. Leave them out, or choose from")


def calculate(given: Keys, settings: Settings) -> Lines:
    slip = Slip(given.step, given.mistake)
    if not (worked := _worked(given, settings, slip)).places:
        cause = f"`mistake` {given.mistake} changes nothing at `step` {given.step} with these numbers and `decimals`"
        raise _no_place(_worked(given, settings).places, f"{cause}. Set both to one of")
    assert worked.right and not isinstance(worked.right.line, Given)
    line = worked.right.line
    numbered = numbered_lines(worked, Working(given.of, _carried(settings)))
    answer = replace(worked.right, line=replace(line, listed=False)).answer
    # The line ends in a number, so that is the answer, though the kind's own part may give an exact root.
    if isinstance(answer, Expr) and is_numeric(worked.right.value):
        answer = as_answer(worked.right.value)
    form, keeps_small = line.type, line.keeps_small
    yield Found(_WORKING, numbered)
    [mended] = [line.right for line in numbered if line.right]
    is_odd = _form(mended.sides[-1]) not in {_form(line.shown.sides[-1]) for line in numbered if not line.right}
    prompts = [phrase(f"find-the-slip.{part}-prompt") for part in ("step", "value")]
    yield Found(_STEP, given.step, answer="step", prompt=prompts[0], type=NumberAnswer(given_away=is_odd))
    yield Found(_VALUE, answer, answer="value", prompt=prompts[1], type=form, keeps_small=keeps_small)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    working.question.say("set")
    working.question.close()
    for block in find_kind(given.of).unverified(_theirs(given), _carried(working.settings)).question:
        working.question.add(block)
    working.question.close()
    working.question.say("question", count=working.settings.decimals)
    numbered: list[NumberedLine] = lines[_WORKING].value
    for number, line in enumerate(numbered, 1):
        # The sheet alone prints the false line as the student wrote it.
        working.aids.say("line", number=number, about=line.about)
        working.aids.show(line.shown)
        working.steps.say("line", number=number, about=line.about)
        if not line.right:
            working.steps.show(line.shown)
            continue
        false, *sound = line.shown.links
        working.steps.show(replace(line.shown, links=(Link("≠", false.side), *sound), role=Role.CLAIM))
        working.steps.say("wrong", mistake=find_kind(given.of).mistakes_of(_theirs(given))[given.mistake])
        working.steps.show(line.right)
        if number < len(numbered):
            working.steps.say("carried")
            working.steps.close()
        lines.state("step", working.phrase("step", number=number))
        lines.state("value", replace(line.right, links=line.right.links[-1:]))


def _carried(settings: Settings) -> Settings:
    """A line can be checked against those above it only if it uses their results as they are printed."""
    return replace(settings, rounding="carried", figures=False)


def _worked(given: Any, settings: Settings, slip: Slip | None = None) -> SlipRun:
    kind = find_kind(given.of)
    try:
        run = kind.run(_theirs(given), _carried(settings), in_full=True)
        return run_with_slip(run, [*kind.mistakes_of(_theirs(given))], settings.decimals, slip)
    except Undecidable as error:
        raise InputError(
            f"the working cannot go on after the slip: {error}. Give another `step` or `mistake`."
        ) from None


def _form(result: Expr) -> tuple[tuple[int, ...], bool]:
    """What a quiz's boxes would tell of a result: how many each row has, and whether it is a formula."""
    array = next((node for node in result.walk() if isinstance(node, Matrix | Tuple)), Tuple((result,)))
    rows = array.rows if isinstance(array, Matrix) else [array.items]
    return tuple(map(len, rows)), bool(variables_of(result))


def _no_place(places: Sequence[Slip], opening: str) -> InputError:
    if not places:
        return InputError("no known mistake would change a line of this working. Set another exercise.")
    lines = {slip.mistake: [str(other.line) for other in places if other.mistake == slip.mistake] for slip in places}
    choices = "; ".join(f"{mistake} at {', '.join(numbers)}" for mistake, numbers in lines.items())
    return InputError(f"{opening}: {choices}.")


KIND: Kind[Keys] = _OfAnother(
    name="find-the-slip",
    summary="Find and mend the one wrong line in a worked solution of another kind.",
    example='of = "regression-descent"\nmethod = "sag"\nmistake = "sag-seen"',
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=lambda given: (workload := find_kind(given.of).workload) and workload(_theirs(given)),
    prefers=lambda asked, given, decimals: find_kind(given.of).prefers(_theirs(asked), _theirs(given), decimals),
    space=0,
    calculate=calculate,
    write=write,
)
