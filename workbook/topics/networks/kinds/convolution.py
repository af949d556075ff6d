"""Slides a kernel over a matrix, and may then pool the result."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.grids import Rows, drawn_rows, entry, gathered, grid, shape_of
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Emphasis, Expr, Name, as_expr, call, total
from workbook.maths.rounding import write_exact
from workbook.maths.values import matrix

_X, _K, _Y, _P, _N, _PAD, _SPAN, _S = map(Name, "XKYPnpks")
_PADDED, _SIDE = Name("X", accent="tilde"), limits.CONVOLUTION_SIDE
_FLIPPED, _AVERAGED, _STRIDE, _POOL = _MISTAKES = "kernel-flipped", "window-averaged", "stride-ignored", "pool-averaged"


@dataclass(frozen=True, kw_only=True)
class Keys:
    input: Rows = key(readers.rows(_SIDE, _SIDE), "The input, as rows.")
    kernel: Rows = key(readers.rows(limits.KERNEL_SIDE, limits.KERNEL_SIDE), "The kernel, which is not flipped.")
    stride: int = key(readers.whole(1, _SIDE), "How far the window moves, across and down.", 1)
    padding: int = key(readers.whole(0, (_SIDE - 1) // 2), "The rows or columns of zeros on each side.", 0)
    max_pool: int | None = key(readers.whole(2, _SIDE), "The side and stride of a max pooling of the output.", None)

    @property
    def padded(self) -> tuple[int, int]:
        return len(self.input) + 2 * self.padding, len(self.input[0]) + 2 * self.padding

    @property
    def output(self) -> list[int]:
        return [(n - k) // self.stride + 1 for n, k in zip(self.padded, shape_of(self.kernel), strict=True)]


def settle(asked: Keys) -> Keys:
    if is_drawn(asked.input):
        return asked
    size = "with its padding, `input` is {} × {}".format(*asked.padded)
    if max(asked.padded) > _SIDE:
        raise InputError(f"{size}, and the limit is {_SIDE} × {_SIDE}. Give a smaller input or less `padding`.")
    if not is_drawn(asked.kernel) and min(asked.output) < 1:
        raise InputError("{}, so the {} × {} `kernel` does not fit in it.".format(size, *shape_of(asked.kernel)))
    if not is_drawn(asked.kernel) and min(asked.output) < (asked.max_pool or 1):
        raise InputError("the output is {} × {}, so the window of `max_pool` does not fit in it.".format(*asked.output))
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    sides = [2, 2] if is_drawn(asked.input) else [min(side, 2) for side in asked.padded]
    given = fill(asked, kernel=drawn_rows(random, (-2, -1, 0, 1, 2, 3), *sides))
    span = ((2 * asked.max_pool if asked.max_pool else 2 + (asked.stride == 1)) - 1) * asked.stride
    zeros, least = 2 * asked.padding, 3 if asked.stride == 1 else 4
    sides = [min(max(span + k - zeros, least), _SIDE - zeros) for k in shape_of(given.kernel)]
    given = fill(given, input=drawn_rows(random, range(6), *sides))
    weights = matrix(given.kernel).entries
    # A kernel that reads the same backwards hides a flip.
    is_dull = len(weights) > 1 and (weights == weights[::-1] or weights.count(Fraction(0)) > 1)
    return None if is_drawn(asked.kernel) and is_dull else given


def calculate(given: Keys, settings: Settings) -> Lines:
    (height, width), (rows, columns), pad = shape_of(given.kernel), given.output, given.padding
    x, cells = _PADDED if pad else _X, list(product(range(height), range(width)))
    zeros = [[0] * given.padded[1]] * pad
    yield Given(x, matrix([*zeros, *([*[0] * pad, *row, *[0] * pad] for row in given.input), *zeros]))
    yield Given(_K, matrix(given.kernel))

    def window(i: int, j: int, stride: int = given.stride, order: int = 1) -> Expr:
        pairs = zip(cells, cells[::order], strict=True)
        return total([entry(x, i * stride + u, j * stride + v) * entry(_K, *cell) for (u, v), cell in pairs])

    for i, j in product(range(rows), range(columns)):
        wrong = {_FLIPPED: window(i, j, order=-1), _AVERAGED: window(i, j) / len(cells), _STRIDE: window(i, j, 1)}
        about = phrase("convolution.about", row=i + 1, column=j + 1)
        yield Line(entry(_Y, i, j), window(i, j), wrong=wrong, about=about)
    yield gathered(_Y, rows, columns, "output")
    if side := given.max_pool:
        for i, j in product(range(rows // side), range(columns // side)):
            block: list[Expr] = [entry(_Y, i * side + u, j * side + v) for u, v in product(range(side), repeat=2)]
            about = phrase("convolution.about-pooled", row=i + 1, column=j + 1)
            yield Line(entry(_P, i, j), call("max", *block), wrong={_POOL: total(block) / side**2}, about=about)
        yield gathered(_P, rows // side, columns // side, "pooled")


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    question, steps, (height, width) = working.question, working.steps, shape_of(given.kernel)
    question.say("question" if given.padding else "unpadded", X=_X, K=_K, Y=_Y, stride=given.stride, pad=given.padding)
    if given.max_pool:
        question.say("pool", Y=_Y, P=_P, side=given.max_pool)
    lines.ask_rounding()
    question.show(working.given(_X, matrix(given.input)), working.given(_K, matrix(given.kernel)))

    steps.say("size", n=_N, p=_PAD, k=_SPAN, s=_S, formula=call("floor", (_N + 2 * _PAD - _SPAN) / _S) + 1)
    for n, k, count in zip(shape_of(given.input), (height, width), given.output, strict=True):
        room = as_expr(n) + 2 * as_expr(given.padding) - k if given.padding else as_expr(n) - k
        moves = call("floor", room / given.stride) if given.stride > 1 else room
        steps.show(working.claim(moves + 1, as_expr(count)))
    steps.say("first-padded" if given.padding else "first")
    values = [list(map(write_exact, row)) for row in lines.results[0].value.rows]
    marked = grid(*given.padded, lambda i, j: Emphasis(values[i][j]) if i < height and j < width else values[i][j])
    steps.show(working.claim(lines.results[0].lead, marked))
    for whole, say in ((_Y, "slide"), (_P, "largest"))[: 2 if given.max_pool else 1]:
        steps.say(say, stride=given.stride, side=given.max_pool or 0)
        entries = [one for one in lines.results if one.line.name.sub and one.line.name.text == whole.text]
        steps.show(*(lines.chain(one, named=False) for one in entries))
        steps.close()
        steps.show(lines.stated(lines[whole]))
    working.remarks.say("meaning")


KIND = Kind(
    name="convolution",
    summary="Slide a kernel over a matrix, with a stride, padding and max pooling.",
    example="input = [[1, 0, 2], [3, 1, 0], [0, 2, 4]]\nkernel = [[1, -1], [0, 2]]\nmax_pool = 2",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=_MISTAKES,
)
