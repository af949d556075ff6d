"""Chooses the letter for a model's weights, or for another quantity, from those that are not in use."""

from collections.abc import Collection, Iterable

from workbook.errors import InputError
from workbook.exercise.settings import Settings
from workbook.maths.expr import Name
from workbook.maths.notation.plain import to_plain


def weight_name(settings: Settings, taken: Collection[str]) -> Name:
    """Returns the instructor's letter, or θ. `taken` are the letters that the exercise uses for other things."""
    name = settings.weight_symbol or Name("theta")
    if name.sub or name.upper or name.text in taken:
        cause = "already stands for something else here" if name.text in taken else "has an index of its own"
        raise InputError(f"`weight_symbol`: {to_plain(name)} {cause}. Use a letter such as w, theta or beta.")
    return name


def free_name(wanted: Name | None, letters: Iterable[str], taken: Collection[Name]) -> Name:
    """Returns the first choice whose letter is not in use."""
    used = {name.text for name in taken}
    choices = [*([wanted] if wanted else []), *map(Name, letters), *map(Name, "abchpqrsuvzABCFGHPQRSUVZ")]
    return next(name for name in choices if name.text not in used)


def unused(text: str, taken: frozenset[Name]) -> Name:
    """Returns that letter, or else its capital, or else the letter with a number."""
    candidates = [Name(text), Name(text.upper()), *(Name(text).at(index) for index in range(1, len(taken) + 1))]
    return next(name for name in candidates if name not in taken)
