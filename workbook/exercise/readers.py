"""The readers of keys. Each states a type and a range, and turns a value of a spec or a Python call into that type."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.exercise.keys import DRAWN, Reader
from workbook.files.toml_text import refuse_thousands
from workbook.maths.compute import compute
from workbook.maths.expr import CONSTANTS, INFINITY, Call, E, Expr, Name, Product, Sum, Tuple, call, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula, refuse_ambiguous_powers
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.vocabulary import FUNCTIONS, GREEK
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array, Value, is_exact

T = TypeVar("T")
_DEGREES = re.compile(r"((?:[\d.]+|(?<![A-Za-z])[\d.]*[^\W\d]|\([^()]*\)))(?:°|\^\\circ|\^\{\\circ\})")
_CHOSEN_MARK = re.compile(r"[·⋅∙×]|\\cdot|\\times")
_WORD = re.compile(r"(?<![\\A-Za-z_])(?<!mathrm\{)(?<!_\{)[A-Za-z]{3,}")
_LARGEST = 10**limits.NUMBER_DIGITS


class Number(Reader[Fraction]):
    """An exact number: 0.1 is one tenth, and "1/3" is allowed. It may equal `least` or `most`, but not `above`."""

    above: int | None = None
    least: int | None = None
    most: int | None = None

    @property
    def wanted(self) -> str:
        if self.least is not None and self.most is not None:
            return f"a number from {self.least:,} to {self.most:,}"
        bounds = {"more than {:,}": self.above, "{:,} or more": self.least, "at most {:,}": self.most}
        stated = " and ".join(words.format(bound) for words, bound in bounds.items() if bound is not None)
        return f"a number that is {stated}" if stated else "a number"

    def __call__(self, raw: object) -> Fraction:
        value = _exact(raw)
        is_low = (self.above is not None and value <= self.above) or (self.least is not None and value < self.least)
        if is_low or (self.most is not None and value > self.most):
            raise InputError(f"{self.wanted} is needed, not {raw}.")
        return value


class Whole(Reader[int]):
    least: int
    most: int

    @property
    def wanted(self) -> str:
        return f"a whole number from {self.least:,} to {self.most:,}"

    def __call__(self, raw: object) -> int:
        value = _exact(raw)
        if value.denominator != 1 or not self.least <= value <= self.most:
            raise InputError(f"{self.wanted} is needed, not {raw}.")
        return value.numerator


class OneOf(Reader[str]):
    """A choice, whatever its letter case, hyphens or spaces."""

    choices: tuple[str, ...]

    @property
    def wanted(self) -> str:
        return f"one of {', '.join(self.choices)}"

    def __call__(self, raw: object) -> str:
        def plain(word: str) -> str:
            return "".join(filter(str.isalnum, word.lower()))

        if chosen := next((choice for choice in self.choices if plain(choice) == plain(str(raw))), None):
            return chosen
        raise InputError(f"{_shown(raw)} is not a choice here. {suggestion(str(raw), self.choices)}")


class ListOf(Reader[tuple[T, ...]], Generic[T]):
    """A list. One item may be written bare, and text may hold several, as in "1, 2" or "(x, y)"."""

    item: Reader[T]
    most: int
    least: int = 1

    @property
    def wanted(self) -> str:
        return f"a list of {'up' if self.least == 1 else self.least} to {self.most:,}, each {self.item.wanted}"

    def __call__(self, raw: object) -> tuple[T, ...]:
        items = _items(raw)
        if not self.least <= len(items) <= self.most:
            raise InputError(f"from {self.least} to {self.most:,} entries are needed, not {len(items):,}.")
        return tuple(map(self.item, items))


class Rows(Reader[tuple[tuple[Fraction, ...], ...]]):
    """Rows of one length. A flat list is one column."""

    most_rows: int
    most_columns: int

    @property
    def wanted(self) -> str:
        return f"up to {self.most_rows:,} rows of up to {self.most_columns:,} numbers"

    def __call__(self, raw: object) -> tuple[tuple[Fraction, ...], ...]:
        return rectangular(ListOf(ListOf(number, self.most_columns), self.most_rows)(raw))


def rectangular(table: tuple[tuple[T, ...], ...]) -> tuple[tuple[T, ...], ...]:
    for place, row in enumerate(table, 1):
        if len(row) != len(table[0]):
            raise InputError(f"row {place} has {len(row)} entries, but row 1 has {len(table[0])}.")
    return table


class OrDrawn(Reader[T]):
    """Also takes the word "drawn", by which a spec asks for an optional key to be drawn."""

    reader: Reader[T]

    @property
    def wanted(self) -> str:
        return f'{self.reader.wanted}, or "drawn"'

    def __call__(self, raw: object) -> T:
        return cast(T, DRAWN) if isinstance(raw, str) and raw.strip().lower() == "drawn" else self.reader(raw)


class Declared(Reader[T]):
    """A function that reads, and what it `takes`: the reader whose type and range it keeps to, or those in words."""

    function: Callable[[object], T]
    takes: Reader[object] | str

    @property
    def wanted(self) -> str:
        return self.takes if isinstance(self.takes, str) else self.takes.wanted

    def __call__(self, raw: object) -> T:
        return self.function(raw)


def reads(takes: Reader[object] | str) -> Callable[[Callable[[object], T]], Reader[T]]:
    """Decorates a function to make it a reader, as in `@reads("a file name")` or `@reads(Whole(1, 9))`."""
    return lambda function: Declared(function, takes)


number, positive, not_negative = Number(), Number(above=0), Number(least=0)
whole, list_of, rows = Whole, ListOf, Rows


def one_of(*choices: str) -> OneOf:
    return OneOf(choices)


def _exact(raw: object) -> Fraction:
    value: Any
    if isinstance(raw, str):
        value = value_of_constant(_read(raw))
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


@reads("true or false")
def flag(raw: object) -> bool:
    if isinstance(raw, bool) or (isinstance(raw, str) and raw.lower() in ("true", "false")):
        return str(raw).lower() == "true"
    raise InputError(f"true or false is needed, not {_shown(raw)}.")


@reads("text")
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


@reads("a file name")
def path(raw: object) -> Path:
    if not isinstance(raw, str | Path) or not str(raw).strip() or "\0" in str(raw):
        raise InputError(f"a file name in quotes is needed, not {_shown(raw)}.")
    return Path(raw)


@reads("a formula")
def formula(raw: object) -> Expr:
    """Reads a formula whose constant parts all have a value."""
    tree = _read(_DEGREES.sub(r"(\1 pi/180)", raw)) if isinstance(raw, str) else write_exact(number(raw))
    # A star is how a keyboard, and `given`, spell any product. A dot or a cross was chosen, and is printed.
    if isinstance(raw, str) and "*" in raw and not _CHOSEN_MARK.search(raw):
        tree = _unmarked(tree)
    tree = _flattened(tree)
    if tree.depends_on(INFINITY):
        raise InputError("infinity is not a number that can be worked with.")
    require_sound_constants(tree)
    return tree


def require_sound_constants(tree: Expr) -> None:
    """Keeps a number such as 9^9^9 from SymPy, which would work it out."""
    if variables_of(tree):
        for child in tree.children:
            require_sound_constants(child)
    elif tree.children:
        value_of_constant(tree)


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


@reads("a number")
def constant(raw: object) -> Expr:
    """Reads a number that may be written with π, e or a root, such as "pi/2"."""
    tree = formula(raw)
    if variables_of(tree) or isinstance(value_of_constant(tree), Array):
        raise InputError(f"a number is needed, not {_shown(raw)}.")
    return tree


@reads("a name")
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


def _items(raw: object) -> Sequence[object]:
    if isinstance(raw, str) and "," in raw:
        refuse_thousands(raw)
        tree = _read(f"({raw})")
        return list(map(to_calculator, tree.items)) if isinstance(tree, Tuple) else [raw]
    if hasattr(raw, "tolist"):
        raw = raw.tolist()
    return raw if isinstance(raw, list | tuple | range) else [raw]


@lru_cache(maxsize=1024)
def _read(text: str) -> Expr:
    refuse_ambiguous_powers(text)
    return _written_out(read_formula(text, calls=frozenset(re.findall(r"(relu|sigmoid)\(", text))))


def _written_out(tree: Expr) -> Expr:
    match tree := tree.map(_written_out):
        case Call("relu", (inner,)):
            return call("max", 0, inner)
        case Call("sigmoid", (inner,)):
            return 1 / (1 + E**-inner)
    return tree


def value_of_constant(tree: Expr) -> Value:
    try:
        return compute(tree)
    except Undecidable as error:
        if isinstance(tree, Name):
            raise InputError(f"a number is needed here, not the letter {to_plain(tree)}.") from None
        raise InputError(f"{to_plain(tree)[:80]} has no value: {error}.") from None


def _shown(raw: object) -> str:
    if isinstance(raw, list | tuple | dict):
        return "a table" if isinstance(raw, dict) else "a list"
    return f"`{str(raw).lower() if isinstance(raw, bool) else str(raw)[:80]}`"
