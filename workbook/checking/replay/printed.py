"""The values under `printed`: which answer each stands for, and whether it agrees with it."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.exercise import readers
from workbook.exercise.steps import Answer
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.judge.comparison import Judge, Verdict, same
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.rounding import is_huge, write_exact, write_rounded
from workbook.maths.scope import EMPTY
from workbook.maths.spans import gap_to_span
from workbook.maths.values import Array, Scalar, as_fraction, as_real, reals
from workbook.proofread.numerals import Numeral, numeral, written_like
from workbook.proofread.shapes import shaped_readings, uses_matrices

# An answer's name and the indices within it, such as ("path", 2, 0).
Address: TypeAlias = tuple[Any, ...]
# Each is a number, a formula, a word or a truth value.
Values: TypeAlias = Mapping[Address, Any]
# An answer that is a Decimal has at least 15 right digits.
_DECIMAL_ERROR = Fraction(1, 10**14)
_ROUNDED_LOOKING_PLACES = 3


class Printed(Frozen):
    """One value of the spec. It is a `number` when it is a numeral and nothing more."""

    address: Address
    label: str
    place: slice
    content: Expr | str | bool
    number: Numeral | None = None
    # What the book multiplied the answer by, where any multiple is right.
    scale: Fraction | None = None
    # Whether it is an entry of another eigenvector than the key's, for a repeated eigenvalue.
    is_as_good: bool = False

    @property
    def value(self) -> Scalar | None:
        return self.number.value if self.number else _constant(self.content)

    def agrees(self, answer: Any) -> bool | None:
        """Returns None when the judge cannot tell."""
        if self.is_as_good:
            return True
        answer = self._scaled(answer)
        if isinstance(answer, str | bool) or not isinstance(self.content, Expr):
            return str(self.content).strip().casefold() == str(answer).casefold()
        if (right := _constant(answer)) is not None and (value := self.value) is not None:
            slack = abs(right) * _DECIMAL_ERROR if isinstance(answer, Decimal) else 0
            gap = abs(as_fraction(value) - as_fraction(right))
            return same(value, right) or gap <= slack or bool(self.number and self.number.stands_for(right))
        return _same_formula(self.content, answer if isinstance(answer, Expr) else write_exact(as_fraction(right)))

    def cure(self, answer: Any) -> str:
        """Writes the answer in the manner of this value."""
        answer = answer if answer is self.content else self._scaled(answer)
        if isinstance(answer, str | bool):
            return str(answer).lower() if isinstance(answer, bool) else answer
        right = _constant(answer)
        if right is not None and self.number and self.number.is_decimal and not is_huge(right):
            return to_calculator(write_rounded(right, max(self.number.places, 0)))
        if isinstance(answer, Expr):
            return to_calculator(answer)
        model = self.content if isinstance(self.content, Expr) else write_exact(0)
        return to_calculator(write_rounded(right, 4) if isinstance(answer, Decimal) else written_like(right, model))

    def _scaled(self, answer: Any) -> Any:
        if self.scale is None or (right := _constant(answer)) is None:
            return answer
        product = as_fraction(right) * self.scale
        # A scale or an answer with a root in it is only close.
        return product if product.denominator < 1 / _DECIMAL_ERROR else Decimal(product.numerator) / product.denominator


def at_own_scale(entries: Sequence[Printed], right: Sequence[Any], space: Sequence[Sequence[int]]) -> list[Printed]:
    """Returns a printed direction with the scale that suits most entries: the key's, unit length, or an entry's own."""
    wanted = [as_fraction(_constant(entry)) for entry in right]
    if space and _is_within(entries, space) and not gap_to_span(wanted, space):
        return [replace(entry, is_as_good=True) for entry in entries]
    unit = 1 / as_fraction(reals().sqrt(as_real(sum(x * x for x in wanted))))
    pairs = sorted(zip(wanted, entries, strict=True), key=lambda pair: -abs(pair[0]))
    scales = [None, unit, -unit, *(as_fraction(entry.value) / x for x, entry in pairs if x and entry.value)]
    tried = ([replace(entry, scale=scale) for entry in entries] for scale in scales)
    return max(tried, key=lambda one: sum(bool(entry.agrees(x)) for entry, x in zip(one, right, strict=True)))


def _is_within(entries: Sequence[Printed], space: Sequence[Sequence[int]]) -> bool:
    values = [as_fraction(entry.value) for entry in entries if entry.value is not None]
    if len(values) != len(space[0]) or not any(values):
        return False
    places = max((entry.number.places for entry in entries if entry.number), default=0)
    blur = Fraction(1, 10**places) / max(map(abs, values)) if places > 1 else _DECIMAL_ERROR
    return gap_to_span(values, space) <= blur


def read_printed(
    table: Mapping[str, object], places: Mapping[str, Any], answers: Mapping[str, Answer]
) -> list[Printed]:
    """Pairs each printed value with its answer, in the order of the file, or raises InputError."""
    values: list[Printed] = []
    for name, raw in table.items():
        if name not in answers:
            raise InputError(f"`printed`: there is no answer `{name}`. {suggestion(name, answers)}")
        values += read_answer(raw, places[name], answers[name], (name,), f"`printed.{name}`")
    return sorted(values, key=lambda printed: printed.place.start)


def read_answer(raw: object, place: Any, answer: Answer, address: Address, label: str) -> Iterator[Printed]:
    if isinstance(answer, str) or not isinstance(answer, Sequence):
        if isinstance(raw, list | dict):
            raise InputError(f"{label} needs one value, not a {'list' if isinstance(raw, list) else 'table'}.")
        try:
            yield Printed(address, label, place, *_content(raw, answer))
        except InputError as error:
            raise error.within(label) from None
    elif isinstance(raw, list) and len(raw) == len(answer):
        for index, items in enumerate(zip(raw, place, answer, strict=True)):
            inner = f"entry {index + 1} of {label}" if len(raw) > 1 else label
            yield from read_answer(items[0], items[1], items[2], (*address, index), inner)
    elif len(answer) == 1 and (not isinstance(raw, list) or isinstance(answer[0], list | tuple)):
        yield from read_answer(raw, place, answer[0], (*address, 0), label)
    else:
        found = f"has {len(raw)}" if isinstance(raw, list) else "is not a list"
        needed = f"{len(answer)} {'entry' if len(answer) == 1 else 'entries'}"
        raise InputError(f"{label} needs a list of {needed}, but {found}. Give it the shape that answers.json has.")


def by_address(answers: Mapping[str, Answer]) -> Values:
    def entries(answer: Answer, address: Address) -> Iterator[tuple[Address, Answer]]:
        if isinstance(answer, str) or not isinstance(answer, Sequence):
            yield address, answer
        else:
            for index, item in enumerate(answer):
                yield from entries(item, (*address, index))

    return dict(pair for name, answer in answers.items() for pair in entries(answer, (name,)))


def _content(raw: object, answer: Answer) -> tuple[Expr | str | bool, Numeral | None]:
    if isinstance(answer, bool):
        return readers.flag(raw), None
    if isinstance(answer, str):
        return ("no", "yes")[raw] if isinstance(raw, bool) else readers.text(raw), None
    if isinstance(raw, Decimal):
        value, places = readers.number(raw), -int(raw.as_tuple().exponent)
        if abs(places) > limits.NUMBER_DIGITS:
            raise InputError(f"the number has more than {limits.NUMBER_DIGITS} digits.")
        tree = write_rounded(value, max(places, 0))
        return tree, Numeral(tree, value, places, is_decimal=True)
    tree = readers.formula(raw)
    return tree, numeral(tree)


def _constant(item: Any) -> Scalar | None:
    if not isinstance(item, Expr):
        return None if isinstance(item, str | bool) else Fraction(item) if isinstance(item, Decimal) else item
    try:
        value = None if variables_of(item) else evaluate(item, EMPTY)
    except Undecidable:
        return None
    return None if isinstance(value, Array) else value


def _same_formula(printed: Expr, answer: Expr) -> bool | None:
    sides = printed, answer
    scopes = shaped_readings(sides, EMPTY, symmetric=False) if uses_matrices(sides, EMPTY) else [EMPTY]
    judges = [Judge(scope) for scope in scopes]
    verdicts = {judge.compare(*sides).verdict for judge in judges}
    if Verdict.HOLDS in verdicts or Verdict.WRONG not in verdicts:
        return Verdict.HOLDS in verdicts or None
    # 0.3333x for x/3 is no slip, and no identity either.
    places = max((found.places for node in printed.walk() if (found := numeral(node))), default=0)

    def near(a: Scalar, b: Scalar) -> bool:
        return abs(as_fraction(a) - as_fraction(b)) * Fraction(10) ** (places - 1) <= 1 + abs(as_fraction(b))

    is_rounded = places >= _ROUNDED_LOOKING_PLACES and judges[0].compare(*sides, near).verdict is Verdict.HOLDS
    return None if is_rounded else False
