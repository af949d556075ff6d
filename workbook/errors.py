"""The failures that users are told about, each with its exit status."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

# Other books' words for ours, where the nearest spelling would be no help, or the wrong one.
_ALSO_CALLED = {
    **dict.fromkeys(["learning_rate", "step_size", "lr", "alpha", "eta"], "rate"),
    **{"batch": "full", "stochastic": "sgd", "iterations": "steps", "bias": "intercept", "lambda": "ridge"},
    **{"function": "f", "point": "at", "sine": "sin", "cosine": "cos", "tangent": "tan"},
    **dict.fromkeys(["options", "choices", "distractors"], "wrong"),
    **{"knn": "nearest-neighbours", "decision_tree": "tree-split", "svm": "max-margin", "adaboost": "boosting"},
}


class WorkbookError(Exception):
    """A failure whose message is complete enough to show as it is."""

    status = 2

    def within(self, place: str) -> "WorkbookError":
        """Returns the same failure, with the file, exercise or key that it belongs to in front."""
        return type(self)(f"{place}: {str(self).removeprefix(f'{place}: ')}")


class InputError(WorkbookError):
    """The user's input cannot be used."""


class VerificationError(WorkbookError):
    """The product's own working failed its check, so nothing may be written."""

    status = 3


@contextmanager
def errors_in(place: object) -> Iterator[None]:
    """Puts a file, an exercise or a key in front of any failure that is raised inside."""
    try:
        yield
    except WorkbookError as error:
        raise error.within(str(place)) from None


def unencodable(error: UnicodeEncodeError) -> InputError:
    """A name that the locale cannot spell, or one whose bytes the locale could not read."""
    around = error.object[max(error.start - 30, 0) : error.end + 30].strip().encode(errors="replace").decode()
    return InputError(
        f"`{around}` cannot be written in {error.encoding}. Use a UTF-8 locale and UTF-8 names, or names in ASCII."
    )


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Returns a sentence with the nearest known word, or with all of them when none is near."""
    from difflib import get_close_matches

    words = list(known)
    if (usual := _ALSO_CALLED.get(typed.lower().replace("-", "_"))) in words:
        return f"Did you mean `{usual}`?"
    if nearest := get_close_matches(typed.lower(), words, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return f"Choose from {', '.join(words)}."


def count_of(count: int, one: str, many: str = "") -> str:
    """Returns a number with its noun, as in `1 file` and `1,200 files`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def printable(text: str) -> str:
    """Puts a space for each control character, and for any other that shows nothing."""
    return "".join(sign if sign.isprintable() else " " for sign in text)


def first_few(items: Sequence[object], most: int) -> str:
    """Lists at most this many items, and says how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more
