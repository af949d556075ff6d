"""Works one head of scaled dot-product attention."""

from dataclasses import dataclass
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.grids import Rows, drawn_rows, entry, grid, shape_of
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Link, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name, as_expr, call, total, transpose
from workbook.maths.linear_equations import dot
from workbook.maths.values import Value, as_matrix, matrix

_Q, _K, _V, _S, _Z, _U, _A, _Y, _T = map(Name, "QKVSZUAYt")
_UNSCALED, _NO_ROOT, _COLUMNS = _MISTAKES = "scores-unscaled", "scale-without-root", "softmax-by-columns"
# Past this, the powers of e are too large or too small to write down.
_LARGE = 10
_read = readers.rows(limits.ATTENTION_SIDE, limits.ATTENTION_SIDE)


@dataclass(frozen=True, kw_only=True)
class Keys:
    q: Rows = key(_read, "The queries, as rows.")
    k: Rows = key(_read, "The keys, as rows.")
    v: Rows = key(_read, "The values, with a row for each key.")


def settle(asked: Keys) -> Keys:
    q, k, v = asked.q, asked.k, asked.v
    if not is_drawn(q) and not is_drawn(k) and len(q[0]) != len(k[0]):
        raise InputError(f"the rows of `q` have length {len(q[0])}, but those of `k` have length {len(k[0])}.")
    if not is_drawn(k) and not is_drawn(v) and len(k) != len(v):
        raise InputError(
            f"`k` is {len(k)} × {len(k[0])} and `v` is {len(v)} × {len(v[0])}. Give each key a row of `v`."
        )
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    width = next((len(rows[0]) for rows in (asked.q, asked.k) if not is_drawn(rows)), 2)
    count = next((len(rows) for rows in (asked.k, asked.v) if not is_drawn(rows)), 3)
    q, k = (drawn_rows(random, (-1, 0, 1, 2), rows, width) for rows in (2, count))
    given = fill(asked, q=q, k=k, v=drawn_rows(random, range(5), count, 2))
    drawn = [getattr(given, name) for name in "qkv" if is_drawn(getattr(asked, name))]
    if width > 1 and any(len(set(rows)) < len(rows) or not all(map(any, rows)) for rows in drawn):
        return None
    scores = [[dot(query, row) for row in given.k] for query in given.q]
    is_dull = any(row.count(max(row)) > 1 or max(*row, -min(row)) > 2 * width for row in scores)
    return None if is_dull and is_drawn(asked.q) and is_drawn(asked.k) else given


def calculate(given: Keys, settings: Settings) -> Lines:
    (rows, d), count = shape_of(given.q), len(given.k)
    for name, value in ((_Q, given.q), (_K, given.k), (_V, given.v)):
        yield Given(name, matrix(value))
    scores = grid(rows, count, lambda i, j: total([entry(_Q, i, c) * entry(_K, j, c) for c in range(d)]))
    yield Line(_S, scores, answer="scores", exact=True, about=phrase("attention.about-scores"))
    wrong = {_UNSCALED: _S, _NO_ROOT: 1 / as_expr(d) * _S}
    scaled, about = 1 / call("sqrt", d) * _S, phrase("attention.about-scaled")
    z = yield Line(_Z, scaled, "scale", wrong=wrong, exact=True, accept=_with_exact_zeros, about=about)
    is_large = any(abs(max(row)) > _LARGE for row in z.rows)
    tops = [entry(_Z, i, row.index(max(row))) for i, row in enumerate(z.rows)]
    powers = grid(rows, count, lambda i, j: call("exp", entry(_Z, i, j) - tops[i] if is_large else entry(_Z, i, j)))
    yield Line(_U, powers, "shifted" if is_large else "powers", exact=True, about=phrase("attention.about-powers"))
    for i in range(rows):
        added = total([entry(_U, i, j) for j in range(count)])
        yield Line(_T.at(i + 1), added, None if i else "totals", exact=True, about=phrase("attention.about-total"))
    down = grid(rows, count, lambda i, j: entry(_U, i, j) / total([entry(_U, r, j) for r in range(rows)]))
    shares = grid(rows, count, lambda i, j: entry(_U, i, j) / _T.at(i + 1))
    yield Line(_A, shares, "weights", wrong={_COLUMNS: down}, answer="weights", about=phrase("attention.about-weights"))
    yield Line(_Y, _A * _V, "output", answer="output", about=phrase("attention.about-output"))


def _with_exact_zeros(value: Value) -> Value:
    return as_matrix(value).map(lambda one: one or 0)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    question, d = working.question, len(given.q[0])
    rules = {_S: _Q * transpose(_K), _A: call("softmax", _S / call("sqrt", d)), _Y: _A * _V}
    question.say("setting", Q=_Q, K=_K, V=_V, d=d, **{n.text: working.notation(n, "=", f) for n, f in rules.items()})
    question.say("question", scores=_S, weights=_A, output=_Y)
    lines.ask_rounding()
    question.show(*(working.given(one.line.name, one.value) for one in lines.results[:3]))
    for result in lines.results[3:]:
        line = result.line
        assert isinstance(line, Line)
        if say := "scores" if line.name == _S else line.say:
            working.steps.say(str(say), d=d, i=Name("i"), j=Name("j"))
        working.steps.show(lines.chain(result, named=line.name in (_Z, _Y)))
    if len(given.k) > 1:
        (second, other), (first, best) = sorted((a, j) for j, a in enumerate(lines[_A].value.rows[0]))[-2:]
        if first - second > 10**-working.settings.decimals:
            comparison = working.claim(entry(_A, 0, best), Link(">", entry(_A, 0, other)))
            working.remarks.say("most", key=best + 1, comparison=comparison)
    working.remarks.say("meaning")


KIND = Kind(
    name="attention",
    summary="Work out scaled dot-product attention: the scores, the weights and the output.",
    example="q = [[1, 0], [0, 2]]\nk = [[2, 1], [0, 1], [-1, 0]]\nv = [[4, 0], [1, 2], [0, 3]]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=_MISTAKES,
    carries=True,
)
