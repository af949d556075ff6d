"""Respells what students habitually write around a number or a matrix, where only one thing can be meant."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from workbook.answers.grid import Grid, places_of, value_of
from workbook.errors import InputError
from workbook.exercise.tolerance import window
from workbook.maths.expr import TRANSPOSE, Name
from workbook.maths.failures import Undecidable
from workbook.maths.judge.arrays import is_scalar
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.notation.formula import read_formula
from workbook.maths.notation.vocabulary import FUNCTIONS, GREEK, SPELLINGS

_MIXED_NUMBER = re.compile(r"(?<![\d.])(\d{1,40}) ?([¼-¾⅐-⅞])")
_MIXED_FRACTION = re.compile(r"(?<![\w.^/])(\d{1,9}) ?\\[dt]?frac ?(\{\d{1,9}\}|\d) ?(\{\d{1,9}\}|\d)")
_MIXED_IN_TEXT = re.compile(r"(?<![\w.^/])(\d{1,9})(?: |-| and )(\d{1,9})/(\d{1,9})(?![\d.])")
_PERCENT = re.compile(r"(?<![\w.,^/])(\d{1,40}(?:[.,]\d{1,40})?|\.\d{1,40}) ?(?:\\?%|per ?cent\b)", re.IGNORECASE)
_TIMES_TEN = re.compile(r"(?<=\d) ?[xX·] ?(?=10 ?(?:\^|\*\*|[⁻⁰¹²³⁴-⁹]))")
_MATRIX_CALL = re.compile(r"(?<![A-Za-z])(?:(?:np\.)?(?:linalg\.)?(?:inv|inverse|solve)|(t|transpose))\(")
NUMERAL = re.compile(r"(?<![\w.^])-?(?:\d+(?:\.\d+)?|\.\d+)")
_PRECISION = re.compile(r"(?<=\d)(?:\.{3}|…)|,? ?\(?(?:to )?\d+ ?(?:d\.? ?p\.?|decimal places?)\)?$", re.IGNORECASE)
_TWO_FORMS = re.compile(r"(.+) \(([^()]+)\)|(.+) or (.+)")
_BOTH_SIGNS = re.compile(r"(?:\w ?= ?)?(?:±|\+/?-|\\pm) ?([^-+,;]+)")
_FACTOR_OF_ROWS = re.compile(r"([^\[\]]*)\[([^\[\]]*;[^\[\]]*)\]([^\[\]]*)")
_ROOT = r"(?:√?\d+|(?:√|sqrt)\(\d+\))"
_FRACTION_BEFORE = re.compile(rf"(^|= ?)(-?{_ROOT}/{_ROOT}) ?(?=\[|\([^()]*[,;])")
SPACE_BETWEEN_NUMBERS = re.compile(r"(?<=\d) (?=-?\.?\d)")


def respelled(text: str, key: Grid) -> str:
    return re.sub(r" and |\s*[和或]\s*| or ", ", ", _as_usual(text, key)).replace("{,}", ",").removesuffix(".")


def _as_usual(text: str, key: Grid) -> str:
    text = _MIXED_NUMBER.sub(_improper, _PRECISION.sub("", text))
    if key.is_formula:
        text = _with_subscripts(text, key)
    else:
        text = _TIMES_TEN.sub("×", _MIXED_FRACTION.sub(_mixed, text))
        text = _PERCENT.sub(_hundredths, text) if len(key.entries) == 1 or ", " in text else text
    if not key.flat and "\\" not in text:
        text = re.sub(r"^\{(\{.*\})\}$", lambda rows: f"[{rows[1].replace('{', '[').replace('}', ']')}]", text)
    if len(key.entries) > 1:
        text = _FRACTION_BEFORE.sub(r"\1(\2)", text)
    # A raised decimal point, and NumPy's whole numbers.
    text = re.sub(r"(?<![\d.])0·(?=\d)", "0.", re.sub(r"(?<=\d)\.(?=[ \]])", "", text))
    text = re.sub(r"^(?:line|step) (?=\d+$)", "", text, flags=re.IGNORECASE).replace("Σ_", "∑_")
    if any(TRANSPOSE in tree.names() for tree in key.trees):
        text = from_matrix_code(text)
    elif key.flat and len(key.entries) > 1:
        text = re.sub(r"(?<=\])['′]$", "", text)
    if len(key.entries) == 2 and (both := _BOTH_SIGNS.fullmatch(text)):
        return f"-{both[1]}, {both[1]}"
    if len(key.entries) == 1 and (forms := _TWO_FORMS.fullmatch(text)) and _agree(*filter(None, forms.groups())):
        return " ≈ ".join(filter(None, forms.groups()))
    if (
        not key.flat
        and (rows := _FACTOR_OF_ROWS.fullmatch(re.split("[=≈]", text)[-1].strip()))
        and (rows[1] or rows[3])
    ):
        inner = rows[2] if "," in rows[2] else SPACE_BETWEEN_NUMBERS.sub(", ", rows[2])
        return f"{rows[1]}[[{inner.replace(';', '], [')}]]{rows[3]}"
    return text


def from_matrix_code(text: str) -> str:
    """Reads `X'X`, `X.T @ X` and `inv(X)`, and `XTX`, whose T lost its raising."""
    text = _without_calls(re.sub(r"\.T\b|\^t|(?<=[A-Za-zθ)])T|(?<=[A-Za-z]\})T", "^T ", re.sub(r"%\*%|@", " ", text)))
    return re.sub(r"(?<=[X)\]θ}_\w])['′](?!\S*\) ?=)", "^T ", text)


def _with_subscripts(text: str, key: Grid) -> str:
    """Reads `wi` as the key's w_i, unless the key has a w of its own or an i to multiply it by."""
    names = {name for tree in key.trees for name in tree.names()}
    spelt = {
        letter + name.sub.text: f" {name.text}_{{{name.sub.text}}}"
        for name in names
        if isinstance(name.sub, Name) and not names & {Name(name.text), name.sub}
        for letter in (name.text, GREEK.get(name.text, name.text))
        if letter + name.sub.text not in {*FUNCTIONS, *GREEK}
    }
    if not spelt:
        return text
    # Commands, subscripts and words are matched too, so that the `si` of `sin` is left alone.
    words = sorted({*spelt, *FUNCTIONS, *SPELLINGS, *GREEK}, key=len, reverse=True)
    pieces = "|".join([r"\\[A-Za-z]+", r"_\{[^{}]*\}", r"_\w", *map(re.escape, words)])
    return re.sub(pieces, lambda found: spelt.get(found[0], found[0]), text).strip()


def as_mixed_number(text: str) -> str:
    """Reads `2 1/2` as two and a half, though to some it is a product."""
    return _MIXED_IN_TEXT.sub(_mixed, text) if re.search(r"\d \d+/\d+$", text) else text


def other_meanings(text: str, key: Grid) -> list[str]:
    """Returns what else the text may have been meant as. None of these is sure enough to earn marks."""
    meanings = [
        _with_likely_brackets(text),
        # An accountant's negative number.
        re.sub(r"^\(([\d.,]+)\)$", r"-\1", text) if len(key.entries) == 1 else text,
        # Swiss thousands.
        re.sub(r"(?<=\d)['’](?=\d{3})", "", text),
        # The key may be a percentage itself.
        _PERCENT.sub(r"\1", text),
        _MIXED_IN_TEXT.sub(_mixed, _MIXED_FRACTION.sub(_mixed, text)),
        re.sub(r" x (?=[\w(])", " × ", _TIMES_TEN.sub(" × ", text)),
        # A power that lost its raising when it was pasted.
        re.sub(r"(?<=[a-z)])(\d)|(?<=\))(-1)", r"^\1\2", text),
        re.sub(r"(?<=\d) ?[x×*] ?10(-?\d+)$", r" × 10^\1", text),
        # A unit that the question does not name.
        re.sub(r"(?<=[\d)]) [A-Za-z]{2,}$", "", text),
        # Decimal commas, with nothing else between the entries.
        re.sub(r"(\d),(0*[1-9]\d*)", r"\1.\2", text),
        # A decimal that recurs.
        re.sub(r"(\.\d*)\((\d+)\)$", lambda found: found[1] + found[2] * 12, text),
        re.sub(r"(\.\d*(\d))(?:\.{3}|…)$", lambda found: found[1] + found[2] * 12, text),
    ]
    return [meaning for meaning in dict.fromkeys(meanings) if meaning != text]


def other_lists(text: str, key: Grid) -> list[str]:
    """Returns the lists that may be meant by text that is not as many numbers as the key."""
    plain, count = unicodedata.normalize("NFKC", text), len(key.entries)
    lists = [
        # Entries that are run together, or have only spaces between them.
        re.findall(r"-?\d", plain) if not re.search(r"[^\W\d]", plain) else [],
        text.strip("()[]").split(),
        # Rows by their names, as in x2, x4.
        re.findall(r"[^\W\d][_^{(]*(\d+)", plain),
        # One value for all.
        [text] * count if len(set(key.entries)) == 1 else [],
    ]
    return [", ".join(items) for items in lists if len(items) == count]


def _with_likely_brackets(text: str) -> str:
    """Returns the other thing that `1/m (y − x)`, `x^-1/2` or `2·75` can mean."""
    text = re.sub(r"(?<![\w^])(\w+/[^\W\d_]) (?=\()", r"(\1) ", text)
    return re.sub(r"^(-?\d+)·(?=\d+$)", r"\1.", re.sub(r"\^(-?\d/\d)", r"^(\1)", text))


def _without_calls(text: str) -> str:
    """Turns the `inv(A)` and `t(A)` of programming languages into powers."""
    while found := _MATRIX_CALL.search(text):
        depths = accumulate((sign == "(") - (sign == ")") for sign in text[found.end() - 1 :])
        if (length := next((place for place, depth in enumerate(depths) if not depth), None)) is None:
            break
        end = found.end() + length
        text = f"{text[: found.start()]} (({text[found.end() : end]}^{'T' if found[1] else '(-1)'}){text[end:]}"
    return text


def _hundredths(percentage: re.Match[str]) -> str:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", percentage[1]):
        return percentage[0]
    return f"{Decimal(percentage[1].replace(',', '.') + 'e-2'):f}"


def _mixed(found: re.Match[str]) -> str:
    whole, top, bottom = (int(digits.strip("{}")) for digits in found.groups())
    return f"({whole + Fraction(top, bottom)})" if 0 < top < bottom else found[0]


def _improper(mixed: re.Match[str]) -> str:
    value = int(mixed[1]) + Fraction(unicodedata.normalize("NFKC", mixed[2]).replace("⁄", "/"))
    return f"({value})"


def _agree(*texts: str) -> bool:
    """Whether they are a value and its decimal, as in `14/15 (0.9333)`."""
    with suppress(InputError, Undecidable):
        first, second = (read_formula(text.rpartition("=")[2].lstrip("≈ ")) for text in texts)
        places = max(map(places_of, (first, second)))
        if not all(is_scalar(evaluate(tree)) for tree in (first, second)):
            return False
        values = list(map(value_of, (first, second)))
        return places > 0 and any(window(a, places).admits(b) for a, b in (values, values[::-1]))
    return False
