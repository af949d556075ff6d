"""Records an exercise as a kind works it, so that what is shown cannot drift from what is computed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from workbook.exercise.answer_types import AnswerType, type_of
from workbook.exercise.quantity import Quantity, fits
from workbook.exercise.settings import Settings
from workbook.exercise.steps import (
    Answer,
    Blank,
    Block,
    Chain,
    Display,
    Figure,
    Inline,
    Link,
    Paragraph,
    Part,
    Phrase,
    Relation,
    Role,
    Solution,
    Subheading,
    Table,
    Unasked,
)
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import (
    TRANSPOSE,
    Expr,
    Matrix,
    Name,
    Power,
    Product,
    Series,
    Tuple,
    as_expr,
    total,
    variables_of,
)
from workbook.maths.rounding import SIGNIFICANT_DIGITS, is_small, small_below, write_exact
from workbook.maths.scope import Function, Meaning, Scope
from workbook.maths.spot_check import rounds_to
from workbook.maths.values import Array, Exact, Value, as_fraction, entries_of

# How many places beyond the stated ones a long operand may be given. None is its exact fraction.
_EXTRA_PLACES = (2, 3, 4, 6, 9, 14, 22, 34, None)
_MOST_TERMS = 100
Joined = TypeVar("Joined", Paragraph, Display)


class Passage:
    """Blocks in order. Sentences run on into one paragraph, and chains into one display."""

    def __init__(self, phrase: Callable[..., Phrase]) -> None:
        self._phrase = phrase
        self._open = False
        self.blocks: list[Block] = []

    def say(self, key: str | Phrase, /, **arguments: Inline) -> None:
        sentence = self._phrase(key.key, **key.arguments) if isinstance(key, Phrase) else self._phrase(key, **arguments)
        sentences = self._take_open(Paragraph)
        self.add(Paragraph((*(sentences.sentences if sentences else ()), sentence)))

    def show(self, *chains: Chain) -> None:
        display = self._take_open(Display)
        self.add(Display((*(display.chains if display else ()), *chains)))

    def heading(self, key: str, /, **arguments: Inline) -> None:
        self.add(Subheading(self._phrase(key, **arguments)))

    def table(self, header: Iterable[Inline], rows: Iterable[Iterable[Inline | Blank | None]]) -> None:
        self.add(Table(tuple(header), tuple(map(tuple, rows))))

    def numbered(self, header: Iterable[Inline], rows: Iterable[Iterable[Inline | Fraction | None]]) -> None:
        """Adds a table whose first column counts the rows. Numbers are written exactly."""
        cells = ((write_exact(cell) if isinstance(cell, Fraction) else cell for cell in row) for row in rows)
        self.table(header, ([number, *row] for number, row in enumerate(cells, 1)))

    def add(self, block: Block) -> None:
        self.blocks.append(block)
        self._open = True

    def close(self) -> None:
        """Makes the next sentence start a paragraph, and the next chain a display."""
        self._open = False

    def _take_open(self, kind: type[Joined]) -> Joined | None:
        if self._open and isinstance(last := self.blocks[-1], kind):
            self.blocks.pop()
            return last
        return None


class Working:
    """Methods that return a Chain make it in the scope of that moment. It is printed once a passage is given it."""

    def __init__(self, kind: str, settings: Settings) -> None:
        self.settings = settings
        self.scope = Scope()
        self._kind = kind
        self._quantities: dict[Name, Quantity] = {}
        self._parts: list[Part] = []
        self.title = self.phrase("title")
        self.question, self.aids, self.steps, self.remarks = (Passage(self.phrase) for _ in range(4))
        self.used_long_operands = False
        self.unasked = Unasked()
        # A descent turns this off: its points near 0 are given to the same places as all the others.
        self.keeps_small = True
        self._rounds_small = False

    def phrase(self, key: str, /, **arguments: Inline) -> Phrase:
        """Returns a phrase. A key with no dot is in the kind's own table."""
        return Phrase(key if "." in key else f"{self._kind}.{key}", arguments)

    def mean(self, name: Name, meaning: Meaning) -> None:
        """Says what a name stands for from here on, and prints nothing."""
        self.scope = self.scope.extended({name: meaning})
        self._quantities.pop(name, None)

    def forget(self, *names: Name) -> None:
        self.scope = self.scope.without(*names)
        for name in names:
            self._quantities.pop(name, None)

    def differentiate_by(self, variable: Name) -> None:
        self.scope = replace(self.scope, variable=variable)

    def define(self, name: Name, formula: Expr) -> Chain:
        """Returns `u = sin x`."""
        self.mean(name, formula)
        return self.claim(name, formula)

    def define_function(self, name: Name, parameters: Sequence[Name], body: Expr) -> Chain:
        """Returns `f(x, y) = …`."""
        self.mean(name, Function(tuple(parameters), body))
        return self.claim(name(*parameters), body)

    def given(self, name: Name, value: Value, write: Callable[[Exact], Expr] = write_exact) -> Chain:
        """Returns `η = 0.1`, for a value that is never rounded."""
        quantity = self.adopt(name, Quantity(value, self.settings.decimals, write))
        return self.claim(name, quantity.operand())

    def hold(self, name: Name, value: Value) -> Quantity:
        """Gives a name a computed value, and prints nothing."""
        return self.adopt(name, self.as_result(value))

    def as_result(self, value: Value) -> Quantity:
        return Quantity(value, self.settings.decimals, keeps_small=self.keeps_small)

    def adopt(self, name: Name, quantity: Quantity) -> Quantity:
        """Gives a name a value together with the way it is written, and prints nothing."""
        self.mean(name, quantity.value)
        self._quantities[name] = quantity
        return quantity

    def quantity(self, name: Name) -> Quantity:
        return self._quantities[name]

    def claim(self, lead: Expr, *rest: Expr | Link) -> Chain:
        """Returns a chain of equalities. A Link gives another relation or a reason. A repeated side is dropped."""
        links: list[Link] = []
        for item in rest:
            link = item if isinstance(item, Link) else Link("=", item)
            if not links or link.side != links[-1].side or link.relation not in ("=", "≈"):
                links.append(link)
        return Chain(lead, tuple(links), self.scope, self.settings.decimals)

    def notation(self, lead: Expr, relation: Relation, side: Expr) -> Chain:
        """Returns a line that claims nothing, such as an update rule."""
        return replace(self.claim(lead, Link(relation, side)), role=Role.DEFINITION)

    def let(self, name: Name, formula: Expr, value: Value, kept: Quantity, *, named: bool = True) -> Chain:
        """Returns `name = formula = its numbers = result`, and gives the name the value that is `kept`.

        `value` is the result before any rounding. Without `named`, the line starts at the numbers.
        """
        scope, quantities = self.scope, dict(self._quantities)
        self.adopt(name, kept)
        links = self._evaluation(formula, value, quantities, scope, kept)
        first = (Link("=", formula),) if named or links[0].side == formula else ()
        return replace(self.claim(name, *first, *links), scope=scope.extended({name: value}))

    def evaluation(self, lead: Expr, formula: Expr) -> Chain:
        """Returns `lead = the formula's numbers = result`, for a lead such as f′(2) that is not a name."""
        value = compute(formula, self.scope.meanings)
        result = self.as_result(value)
        return self.claim(lead, *self._evaluation(formula, value, self._quantities, self.scope, result))

    def stated(self, name: Name, *, bare: bool = False) -> Chain:
        """Returns `w₃ ≈ 0.7025`. With `bare`, for a table's cell, only the value is printed."""
        return replace(self.claim(name, self.quantity(name).link()), bare=bare)

    def exactly(self, name: Name) -> Chain:
        """Returns `w₃ = 2371/3375 ≈ 0.7025`, without the exact value when that is long."""
        quantity = self.quantity(name)
        exact = [quantity.operand()] if quantity.is_short else []
        return self.claim(name, *exact, *self.stated(name).links)

    def figure(self, passage: Passage, make: Callable[[], Figure | None]) -> None:
        """Adds a figure, if they are wanted. One that gives the answer away belongs in the steps or the remarks."""
        if self.settings.figures and (figure := make()):
            passage.add(figure)

    def part(
        self, name: str, prompt: Inline, statement: Inline, answer: Answer, type: AnswerType | None = None
    ) -> None:
        """Asks for an answer. A number, formula, vector or matrix needs no `type`."""
        places = self.settings.decimals
        small = [value for value in _numbers_in(answer) if is_small(value, places)] if self.keeps_small else []
        self._rounds_small |= not all(fits(value, places) for value in small)
        self.add_part(Part(name, type or type_of(answer), prompt, statement, answer, bool(small)))

    def add_part(self, part: Part) -> None:
        assert all(other.name != part.name for other in self._parts), f"two parts are named {part.name}"
        self._parts.append(part)

    def finish(self, answers: Mapping[str, Answer], checks: Sequence[Chain] = ()) -> Solution:
        if self._rounds_small:
            size = write_exact(small_below(self.settings.decimals))
            self.question.say("rounding.small", size=size, count=SIGNIFICANT_DIGITS)
        if self.used_long_operands:
            self.remarks.say("rounding.long-operands")
        question, aids, steps, remarks = (tuple(p.blocks) for p in (self.question, self.aids, self.steps, self.remarks))
        return Solution(
            self.title, question, aids, steps, tuple(self._parts), remarks, answers, self.unasked, tuple(checks)
        )

    def _evaluation(
        self, formula: Expr, value: Value, known: Mapping[Name, Quantity], scope: Scope, kept: Quantity
    ) -> list[Link]:
        written_out = _written_out(formula, scope)
        operands = {name: found for name in written_out.names() if (found := _quantity_of(name, known))}
        exact = Quantity(value, kept.places, kept.write, keeps_small=kept.keeps_small)
        result = kept.result()
        numbers, relation = self._arithmetic(written_out, operands, scope, result)
        if numbers is None:
            return [Link("=", formula), Link("≈", result)]
        links = [Link(relation, result if numbers == -as_expr(0) else numbers)]
        if relation == "=" and exact.is_short and not kept.rounded:
            links.append(Link("=", exact.operand()))
        elif relation == "=" and exact.fits_places:
            links.append(Link("=", result))
        if relation == "≈" or not exact.fits_places:
            links.append(Link("≈", result))
        return links

    def _arithmetic(
        self, formula: Expr, operands: Mapping[Name, Quantity], scope: Scope, result: Expr
    ) -> tuple[Expr | None, Relation]:
        """Substitutes, with enough digits that a calculator gives the printed result. None if no digits do."""
        if all(quantity.is_short for quantity in operands.values()):
            return _with_numbers(formula, {name: quantity.operand() for name, quantity in operands.items()}), "="
        self.used_long_operands = True
        for extra in _EXTRA_PLACES:
            numbers = _with_numbers(formula, {name: quantity.operand(extra) for name, quantity in operands.items()})
            if rounds_to(numbers, scope.meanings, result, self.settings.decimals):
                return numbers, "≈"
        return None, "≈"


def _numbers_in(answer: Answer) -> list[Value]:
    match answer:
        case str():
            return []
        case int() | Fraction() | Decimal():
            return [Fraction(answer)]
        case Expr():
            return [] if variables_of(answer) else entries_of(compute(answer))
    return [value for item in answer for value in _numbers_in(item)]


def _written_out(formula: Expr, scope: Scope) -> Expr:
    """Writes each short sum term by term."""
    if not isinstance(formula, Series) or formula.operator != "sum":
        return formula.map(lambda child: _written_out(child, scope))
    first, last = (int(as_fraction(compute(end, scope.meanings))) for end in (formula.first, formula.last))
    if not 0 <= last - first < _MOST_TERMS:
        return formula
    terms = (formula.body.substitute({formula.index: as_expr(count)}) for count in range(first, last + 1))
    return total([_written_out(term, scope) for term in terms])


def _quantity_of(name: Name, known: Mapping[Name, Quantity]) -> Quantity | None:
    """Also finds x₂ or A₁,₂ within a known vector or matrix."""
    if name in known or not name.sub or name.sub.names():
        return known.get(name)
    whole = known.get(vector := replace(name, sub=None))
    return (
        replace(whole, value=compute(name, {vector: whole.value})) if whole and isinstance(whole.value, Array) else None
    )


def _with_numbers(formula: Expr, numbers: Mapping[Name, Expr]) -> Expr:
    """Substitutes, and writes × between the factors that are now numbers."""
    if isinstance(formula, Name):
        return numbers.get(formula, formula)
    if isinstance(formula, Power) and formula.exponent == TRANSPOSE:
        base = _with_numbers(formula.base, numbers)
        # On a vector or a matrix, T is the transpose even where it also names a number.
        if any(isinstance(node, Tuple | Matrix) for node in base.walk()):
            return Power(base, TRANSPOSE)
    tree = formula.map(lambda child: _with_numbers(child, numbers))
    if isinstance(tree, Product) and tree != formula and not any(isinstance(f, Matrix) for f in tree.factors):
        vectors = sum(isinstance(one.base if isinstance(one, Power) else one, Tuple) for one in tree.factors)
        if tree.mark == "·":
            vectors = sum(any(isinstance(node, Tuple) for node in one.walk()) for one in tree.factors)
        return tree if vectors > 1 or tree.mark == "⊙" else Product(tree.factors, "×")
    return tree
