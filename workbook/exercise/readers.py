"""Turns the values of a spec, or of a Python call, into typed ones."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.exercise.keys import Reader
from workbook.files.toml_text import refuse_thousands
from workbook.maths.expr import CONSTANTS, INFINITY, Expr, Name, Product, Sum, Tuple, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula, refuse_ambiguous_powers
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.vocabulary import FUNCTIONS, GREEK
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array, Value, is_exact

T = TypeVar("T")
_CHOSEN_MARK = re.compile(r"[·⋅∙×]|\\cdot|\\times")
_WORD = re.compile(r"(?<![\\A-Za-z_])(?<!mathrm\{)(?<!_\{)[A-Za-z]{3,}")
_LARGEST = 10**limits.NUMBER_DIGITS


def number(raw: object) -> Fraction:
    """Reads an exact number: 0.1 is one tenth, and "1/3" is allowed."""
    value: Any
    if isinstance(raw, str):
        value = _value(_read(raw))
        if not is_exact(value):
            raise InputError(f"`{raw}` is not a whole number, a decimal or a fraction.")
    elif isinstance(raw, bool) or not isinstance(raw, Real | Decimal):
        raise InputError(f"a number is needed, not {_shown(raw)}.")
    elif isinstance(raw, int | Fraction):
        value = raw
    elif not (value := Decimal(str(raw))).is_finite():
        raise InputError(f"`{str(raw).lower()}` is not a number that can be worked with.")
    elif value and abs(value.adjusted()) > limits.NUMBER_DIGITS:
        value = _LARGEST
    exact = Fraction(value)
    if max(abs(exact.numerator), exact.denominator) >= _LARGEST:
        raise InputError(f"the number has more than {limits.NUMBER_DIGITS} digits.")
    return exact


def positive(raw: object) -> Fraction:
    if (value := number(raw)) <= 0:
        raise InputError(f"it must be more than 0, not {raw}.")
    return value


def not_negative(raw: object) -> Fraction:
    if (value := number(raw)) < 0:
        raise InputError(f"it must be 0 or more, not {raw}.")
    return value


def whole(least: int, most: int) -> Reader[int]:
    def read(raw: object) -> int:
        value = number(raw)
        if value.denominator != 1 or not least <= value <= most:
            raise InputError(f"a whole number from {least:,} to {most:,} is needed, not {raw}.")
        return value.numerator

    return read


def flag(raw: object) -> bool:
    if isinstance(raw, bool) or (isinstance(raw, str) and raw.lower() in ("true", "false")):
        return str(raw).lower() == "true"
    raise InputError(f"true or false is needed, not {_shown(raw)}.")


def text(raw: object) -> str:
    if isinstance(raw, Sequence | dict) and not isinstance(raw, str):
        raise InputError(f"text in quotes is needed, not {_shown(raw)}.")
    if isinstance(raw, Decimal) and abs(raw.adjusted()) < limits.NUMBER_DIGITS:
        return f"{raw:f}"
    try:
        # Python keeps an argument's bytes as surrogates where the locale cannot read them.
        return str(raw).encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise InputError("the text is not in UTF-8. Set the terminal to UTF-8, or put the text in the spec.") from None


def path(raw: object) -> Path:
    if not isinstance(raw, str | Path) or not str(raw).strip() or "\0" in str(raw):
        raise InputError(f"a file name in quotes is needed, not {_shown(raw)}.")
    return Path(raw)


def one_of(*choices: str) -> Reader[str]:
    """Reads a choice, whatever its letter case, hyphens or spaces."""

    def plain(word: str) -> str:
        return "".join(filter(str.isalnum, word.lower()))

    def read(raw: object) -> str:
        if chosen := next((choice for choice in choices if plain(choice) == plain(str(raw))), None):
            return chosen
        raise InputError(f"{_shown(raw)} is not a choice here. {suggestion(str(raw), choices)}")

    return read


def formula(raw: object) -> Expr:
    """Reads a formula whose constant parts all have a value, so that `9^9^9` never reaches SymPy."""
    tree = _read(raw) if isinstance(raw, str) else write_exact(number(raw))
    # A star is how a keyboard, and `given`, spell any product. A dot or a cross was chosen, and is printed.
    if isinstance(raw, str) and "*" in raw and not _CHOSEN_MARK.search(raw):
        tree = _unmarked(tree)
    tree = _flattened(tree)
    if tree.depends_on(INFINITY):
        raise InputError("infinity is not a number that can be worked with.")
    pending = [tree]
    while pending:
        node = pending.pop()
        if variables_of(node):
            pending += node.children
        elif node.children:
            _value(node)
    return tree


def _unmarked(tree: Expr) -> Expr:
    tree = tree.map(_unmarked)
    return Product(tree.factors, place=tree.place) if isinstance(tree, Product) else tree


def _flattened(tree: Expr) -> Expr:
    """Drops the grouping of (ab)c and (a + b) + c. It is not printed, so a reprint would work them differently."""
    match tree := tree.map(_flattened):
        case Product(factors, mark):
            parts = (one.factors if isinstance(one, Product) and one.mark == mark else (one,) for one in factors)
            return Product(sum(parts, ()), mark, place=tree.place)
        case Sum((Sum(first), *rest)):
            return Sum((*first, *rest), place=tree.place)
    return tree


def constant(raw: object) -> Expr:
    """Reads a number that may be written with π, e or a root, such as "pi/2"."""
    tree = formula(raw)
    if variables_of(tree) or isinstance(_value(tree), Array):
        raise InputError(f"a number is needed, not {_shown(raw)}.")
    return tree


def name(raw: object) -> Name:
    tree = read_formula(raw) if isinstance(raw, str) else None
    if not isinstance(tree, Name) or tree in CONSTANTS:
        raise InputError(f"{_shown(raw)} cannot name a variable. Use a letter such as x, w_1 or theta.")
    return tree


def with_whole_words(table: Mapping[str, object]) -> Mapping[str, object]:
    """Marks each word that names a variable, so that `cost` is read as neither cos t nor four letters."""
    naming = [key for key in ("variable", "variables") if key in table]
    words = {word for key in naming for word in _WORD.findall(str(table[key]))} - {*GREEK, *FUNCTIONS, "xyz"}

    def marked(value: object) -> object:
        if isinstance(value, str):
            return _WORD.sub(lambda word: rf"\mathrm{{{word[0]}}}" if word[0] in words else word[0], value)
        return list(map(marked, value)) if isinstance(value, list | tuple) else value

    return {key: marked(value) if words and key in ("f", *naming) else value for key, value in table.items()}


def list_of(read: Reader[T], most: int) -> Reader[tuple[T, ...]]:
    """Reads a list. One item may be written bare, and text may hold several, as in "1, 2" or "(x, y)"."""

    def read_all(raw: object) -> tuple[T, ...]:
        items = _items(raw)
        if not 0 < len(items) <= most:
            raise InputError(f"from 1 to {most:,} entries are needed, not {len(items):,}.")
        return tuple(map(read, items))

    return read_all


def rows(most_rows: int, most_columns: int) -> Callable[[object], tuple[tuple[Fraction, ...], ...]]:
    """Reads rows of one length. A flat list is one column."""
    read_rows = list_of(list_of(number, most_columns), most_rows)

    def read(raw: object) -> tuple[tuple[Fraction, ...], ...]:
        table = read_rows(raw)
        for place, row in enumerate(table, 1):
            if len(row) != len(table[0]):
                raise InputError(f"row {place} has {len(row)} entries, but row 1 has {len(table[0])}.")
        return table

    return read


def _items(raw: object) -> Sequence[object]:
    if isinstance(raw, str) and "," in raw:
        refuse_thousands(raw)
        tree = _read(f"({raw})")
        return list(map(to_calculator, tree.items)) if isinstance(tree, Tuple) else [raw]
    if hasattr(raw, "tolist"):
        raw = raw.tolist()
    return raw if isinstance(raw, list | tuple | range) else [raw]


def _read(text: str) -> Expr:
    refuse_ambiguous_powers(text)
    return read_formula(text)


def _value(tree: Expr) -> Value:
    try:
        return evaluate(tree)
    except Undecidable as error:
        raise InputError(f"{to_plain(tree)[:80]} has no value: {error}.") from None


def _shown(raw: object) -> str:
    if isinstance(raw, list | tuple | dict):
        return "a table" if isinstance(raw, dict) else "a list"
    return f"`{str(raw).lower() if isinstance(raw, bool) else str(raw)[:80]}`"
