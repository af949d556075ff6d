"""Takes units, money signs and percent signs off the numbers of a side, and remembers what they were."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from workbook.maths.expr import PI, Expr
from workbook.maths.notation.tokens import NUMBER, SYMBOL, TEXT, Token
from workbook.maths.rounding import write_exact
from workbook.proofread.cues import table
from workbook.proofread.lazy_regex import lazy

_MONEY = {"$", r"\$", "€", "£", "¥", "￥", r"\pounds", r"\euro"}
_SIGNS = {"%", r"\%", "％", "‰", "°", "¢", r"\degree", r"\percent"}
_UNIT_SIGNS = _MONEY | _SIGNS
_UNIT_MARKS = {*_UNIT_SIGNS, r"\circ"}
_UNIT_OPENINGS = {*_UNIT_SIGNS, "^"}
_AFTER_A_UNIT = {"+", "-", "·", "×", "/", ")", "]", "}", ""}
_WORDS = lazy(r"/|[^\W\d_]+|[%％‰°¢$]")
_AMOUNT = lazy(r"[\d$]")
_DEGREE = "degree"
_DEGREE_SIGNS = (["^", r"\circ"], ["^", "{", r"\circ", "}"])


class Unit(NamedTuple):
    """`size` is in the first unit of each family. A `scale`, such as % or million, is part of the number itself."""

    size: Fraction
    families: tuple[str, ...]

    @property
    def factor(self) -> Expr:
        return write_exact(self.size) * PI if "angle" in self.families else write_exact(self.size)


def without_units(tokens: list[Token]) -> tuple[list[Token], dict[int, Unit]]:
    """Returns the bare tokens, and each unit by the place where its number ends."""
    if not [token for token in tokens if token.kind is TEXT or token.text in _UNIT_MARKS]:
        return tokens, {}
    bare: list[Token] = []
    words: dict[int, str] = {}
    index = 0
    while index < len(tokens):
        token, after = tokens[index], index + 1
        may_be_unit = token.kind is TEXT or token.text in _UNIT_OPENINGS
        if token.text in _MONEY and after < len(tokens) and tokens[after].kind is NUMBER:
            words[tokens[after].end] = "$ "
        elif may_be_unit and bare and _ends_operand(bare[-1]) and (found := _unit_at(tokens, index)):
            wording, after = found
            words[bare[-1].end] = f"{words.get(bare[-1].end, '')}{wording} "
        else:
            bare.append(token)
        index = after
    return bare, {place: _unit(wording) for place, wording in words.items()}


def conversions(unit: Unit, prose: str) -> set[Fraction]:
    """Returns what a number in this unit is multiplied by to be in each related unit that the prose names."""
    words = (word for run in _WORDS.findall(prose) for word in ([run] if run.isascii() else _unspaced().findall(run)))
    named = filter(None, (_known(word) for word in words if _is_unit_name(word)))
    return {unit.size / size for family, size in named if family in unit.families and family != "scale"} - {Fraction(1)}


def _is_unit_name(word: str) -> bool:
    """Whether a word in a sentence may be a unit, which a lone letter and "in" seldom are."""
    return word != "in" and not (len(word) == 1 and word.isascii() and word.isalpha())


def _known(word: str) -> tuple[str, Fraction] | None:
    return _sizes().get(word) or _sizes().get(word.lower()) or _sizes().get(word.lower().removesuffix("s"))


def _ends_operand(token: Token) -> bool:
    return token.kind is NUMBER or token.text in (")", "}", "pi")


def _unit_at(tokens: list[Token], index: int) -> tuple[str, int] | None:
    """Returns a unit's words and the index after them. Words before another number are no unit."""
    first = tokens[index]
    if first.kind is SYMBOL and first.text in _UNIT_SIGNS:
        return first.text.lstrip("\\"), index + 1
    for degrees in _DEGREE_SIGNS if first.text == "^" else ():
        if [token.text for token in tokens[index : index + len(degrees)]] == degrees:
            return _DEGREE, index + len(degrees)
    after, wording = index, ""
    while after < len(tokens) and tokens[after].kind is TEXT:
        wording += tokens[after].text
        after += 1
        ahead = [token.text if token.kind is not TEXT else "words" for token in tokens[after : after + 2]]
        after += 2 * (ahead in (["^", "2"], ["^", "3"]))
        after += 4 * ("".join(token.text for token in tokens[after : after + 4]) in ("^{2}", "^{3}"))
        if ahead == ["/", "words"]:
            wording, after = f"{wording}/", after + 1
    following = tokens[after].text if after < len(tokens) else ""
    is_unit = after > index and following in _AFTER_A_UNIT and not _AMOUNT.search(wording)
    return (wording, after) if is_unit else None


@lru_cache(maxsize=4096)
def _unit(wording: str) -> Unit:
    """Reads `$ per hour` or `million litres`: a scale, then a unit above the line and one below."""
    size, families, sign = Fraction(1), [], 1
    seen: set[tuple[int, bool]] = set()
    for word in _split(wording):
        if word in ("/", "per", "每"):
            sign = -1
        elif (known := _known(word)) and (sign, known[0] == "scale") not in seen:
            seen.add((sign, known[0] == "scale"))
            size *= known[1] ** sign
            families.append(known[0])
    return Unit(size, tuple(families))


def _split(wording: str) -> list[str]:
    """Splits a unit into words. Chinese has no spaces, so there the longest match from the left is taken."""
    words = []
    found = _WORDS.findall(wording)[:5]
    for word in found:
        if word == "in" and len(found) > 1:
            break
        words += [word] if word.isascii() else _unspaced().findall(word[:6]) or [word]
    return words


@cache
def _unspaced() -> re.Pattern[str]:
    names = sorted((name for name in _sizes() if not name.isascii()), key=len, reverse=True)
    return re.compile("|".join([*names, "每"]))


@cache
def _sizes() -> dict[str, tuple[str, Fraction]]:
    families = table("units").items()
    return {
        name: (family, Fraction(size))
        for family, units in families
        for size, names in units.items()
        for name in names.split()
    }
