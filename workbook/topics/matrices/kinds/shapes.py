"""Finds the shape of matrix expressions, or that they are undefined, from the shapes alone."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import ShapeAnswer, names_of
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Phrase, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import IDENTITY, Expr, Group, Name, as_expr, transpose
from workbook.maths.notation.plain import to_plain
from workbook.topics.matrices.expression_working import shape_phrase
from workbook.topics.matrices.keys import expression, expression_in, named, names_in, names_to_draw
from workbook.topics.matrices.operations import ANY_SQUARE, Mismatch, Node, Planner, Shape
from workbook.topics.matrices.shape_lines import INNER_SIZES_KEPT, TRANSPOSE_IGNORED, UNDEFINED, ShapeLines

_DRAWN_EXPRESSIONS = 4


@readers.reads("a size")
def _read_side(raw: object) -> Any:
    """Sizes are only compared and moved about, so a letter serves as well as a number."""
    if isinstance(raw, str) and re.search("[A-Za-z]", raw) and not re.match(r"[\d.]+[eE]", raw):
        if not re.fullmatch("[a-df-zA-Z]", raw):
            raise InputError(f"`{raw[:80]}` cannot be a size. Use a whole number, or one letter other than e.")
        return Name(raw)
    return readers.whole(1, limits.SHAPE_SIDE)(raw)


@readers.reads(f"two letters or whole numbers from 1 to {limits.SHAPE_SIDE:,}")
def _read_shape(raw: object) -> Shape:
    sides = readers.list_of(_read_side, limits.VECTOR_ENTRIES)(raw)
    if len(sides) != 2:
        raise InputError("a shape is [rows, columns], such as [3, 2].")
    return sides[0], sides[1]


@readers.reads(readers.ListOf(readers.text, limits.MATRICES))
def _read_expressions(raw: object) -> tuple[str, ...]:
    return readers.list_of(readers.text, limits.MATRICES)(raw.split(",") if isinstance(raw, str) else raw)


@dataclass(frozen=True, kw_only=True)
class Keys:
    shapes: Mapping[Name, Shape] = key(
        named(_read_shape), 'A table of names, each with `[rows, columns]`, such as [5, 2] or ["n", 1].'
    )
    find: tuple[Expr | str, ...] = key(_read_expressions, "The expressions whose shapes are asked for.")

    @property
    def letters(self) -> list[Name]:
        sides: list[object] = [side for shape in self.shapes.values() for side in shape]
        return [side for side in dict.fromkeys(sides) if isinstance(side, Name)]


def settle(asked: Keys) -> Keys:
    if is_drawn(asked.find):
        return asked
    find = [expression_in("find", text, () if is_drawn(asked.shapes) else asked.shapes) for text in asked.find]
    for tree in find:
        if not is_drawn(asked.shapes):
            node = Planner(asked.shapes, strict=True).plan(tree)
            if isinstance(node, Node) and (node.shape == ANY_SQUARE or node.operation == "number"):
                raise InputError(f"{to_plain(tree)} has no shape of its own. Use a name from `shapes` in it.")
    return replace(asked, find=tuple(find))


def draw(asked: Keys, random: Random) -> Keys | None:
    find = [] if is_drawn(asked.find) else list(map(expression, asked.find))
    shapes = asked.shapes
    if is_drawn(shapes):
        sides = random.sample(range(2, 10), 3)
        names = names_to_draw(*find) or list(map(Name, "ABC"))
        # A square matrix hides a swap of rows and columns, so only the instructor's own expressions may get one.
        pairs = [(rows, columns) for rows in sides for columns in sides if find or rows != columns]
        shapes = {name: (random.choice(sides), 1) if name.text.islower() else random.choice(pairs) for name in names}
    if not find:
        a, b, c = (random.sample(list(shapes), len(shapes)) * 3)[:3]
        forms = [a * b, b * a, a * c, b + c, transpose(a) * c, b * transpose(c), Group(a * b) * c, transpose(c) * c]
        find = random.sample(list(dict.fromkeys(forms)), _DRAWN_EXPRESSIONS)
    if is_drawn(asked.shapes) and is_drawn(asked.find) and not _is_telling(shapes, find):
        return None
    return fill(asked, shapes=shapes, find=tuple(find))


def _is_telling(shapes: Mapping[Name, Shape], find: Sequence[Expr]) -> bool:
    """Just one expression is undefined, and the others' shapes differ."""
    found = _defined(shapes, find)
    return len(found) == len(find) - 1 and len(set(found)) == len(found)


def _defined(shapes: Mapping[Name, Shape], find: Iterable[Expr]) -> list[Shape]:
    return [node.shape for node in map(Planner(shapes, strict=True).plan, find) if isinstance(node, Node)]


def prefers(asked: Keys, given: Keys, decimals: int) -> bool:
    """Writing "undefined" throughout should earn at most half of several parts."""
    return len(given.find) == 1 or 2 * len(_defined(given.shapes, map(expression, given.find))) >= len(given.find)


def calculate(given: Keys, settings: Settings) -> Lines:
    shapes, form = ShapeLines(given.shapes), ShapeAnswer(may_be_undefined=True, variables=names_of(given.letters))
    for place, tree in enumerate(map(expression, given.find)):
        prompt = phrase("shapes.prompt", matrix=tree)
        if given.letters:
            found = _defined(given.shapes, [tree])
            shape = list(map(as_expr, found[0])) if found else UNDEFINED
            yield Found(Name("shape").at(place), shape, answer=("shapes", place), prompt=prompt, type=form)
        else:
            yield from shapes.asked(tree, answer=("shapes", place), prompt=prompt, type=form)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    find = list(map(expression, given.find))
    sizes = (working.phrase("is", matrix=name, shape=shape_phrase(shape)) for name, shape in given.shapes.items())
    working.question.say("question", shapes=listing(sizes), find=listing(find))
    if given.letters:
        working.question.say("letters")
    if IDENTITY not in given.shapes and any(tree.depends_on(IDENTITY) for tree in find):
        working.question.say("matrix.identity-is", I=IDENTITY)
    if any(_needs_a_number(given.shapes, tree) for tree in find):
        working.question.say("one-by-one")
    working.steps.say("rule")
    found: set[Expr] = set()
    for number, tree in enumerate(find, 1):
        plan = Planner(given.shapes, strict=True).plan(tree)
        working.steps.close()
        for top in plan.operands if isinstance(plan, Mismatch) else (plan,):
            for node in top.innermost_first():
                if node.tree in found and node is plan:
                    working.steps.say("found", matrix=tree, shape=shape_phrase(node.shape))
                elif node.tree not in found and (node.operands or node is plan) and node.shape != ANY_SQUARE:
                    # A multiple of I has whatever shape its neighbour needs, so it is never taken as known.
                    found |= {node.tree} if names_in(node.tree) else set()
                    _say(working, node.operation if node.operands else "name", node, shape=shape_phrase(node.shape))
        if isinstance(plan, Mismatch):
            _say(working, f"no-{plan.operation}", plan)
        shape = {} if isinstance(plan, Mismatch) else dict(zip(("rows", "columns"), plan.shape, strict=True))
        lines.state(f"shapes_{number}", working.phrase("answer" if shape else "undefined", matrix=tree, **shape))


def _needs_a_number(shapes: Mapping[Name, Shape], tree: Expr) -> bool:
    """Whether the tree is defined only if a 1 × 1 factor is taken for a number, as (uᵀv)A is."""
    strictly, loosely = (Planner(shapes, strict).plan(tree) for strict in (True, False))
    return isinstance(strictly, Mismatch) and isinstance(loosely, Node)


def _say(working: Working, wording: str, step: Node | Mismatch, **result: Phrase) -> None:
    operands = [node for node in step.operands if node.operation != "number" or isinstance(step, Mismatch)]
    facts = listing(working.phrase("is", matrix=node.tree, shape=shape_phrase(node.shape)) for node in operands)
    working.steps.say(wording, matrix=step.tree, facts=facts, **result)


KIND = Kind(
    name="shapes",
    summary="Say which matrix expressions are defined, and give their shapes.",
    example='shapes = { A = [5, 2], B = [2, 5], C = [5, 3] }\nfind = ["AB", "(AB)C", "AC"]',
    keys=Keys,
    settle=settle,
    draw=draw,
    prefers=prefers,
    calculate=calculate,
    write=write,
    mistakes=(INNER_SIZES_KEPT, TRANSPOSE_IGNORED),
)
