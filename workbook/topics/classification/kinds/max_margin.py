"""Finds the line that separates two classes with the widest margin, and shows that none is wider."""

from fractions import Fraction
from random import Random

from workbook.exercise.answer_types import ListAnswer, WeightsAnswer
from workbook.exercise.keys import fill, is_drawn
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Line, Lines
from workbook.exercise.mistakes import ROOT_FORGOTTEN
from workbook.exercise.roots import exact_root
from workbook.exercise.samples import J, X, coordinates
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Link, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name, Tuple, as_expr, call, total
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_exact
from workbook.maths.values import column, entries_of, is_exact, vector
from workbook.topics.classification import two_sides
from workbook.topics.classification.decisions import compared
from workbook.topics.classification.figures import margin_figure
from workbook.topics.classification.nearest_pair import P, Q, explain_pair, pair_lines
from workbook.topics.classification.two_sides import MARGIN, Labelled, Y, score
from workbook.topics.classification.widest import nearest_shares, widest_line

_SUPPORT, _WIDTH, _GAP = Name("support"), Name("M"), Name("d")
_HALF, _UNSCALED, _WITH_INTERCEPT = "half-the-margin", "margin-unscaled", "intercept-in-width"


def settle(asked: Labelled) -> Labelled:
    two_sides.require_separable(asked, "there is no margin")
    return asked


def draw(asked: Labelled, random: Random) -> Labelled | None:
    x, y = two_sides.draw_separated(asked.x, asked.y, 5, range(8), random)
    if not (shares := nearest_shares(x, y)):
        return None
    weights, support = widest_line(x, y)
    # Each row on the margin holds it up, and the line is no axis's parallel that could be read off at a glance.
    is_plain = len(support) == sum(map(bool, shares)) <= 3 and all(20 % n.denominator == 0 for n in (*weights, *shares))
    return (
        fill(asked, x=x, y=y)
        if not is_drawn(asked.x) or (is_plain and all(0 < abs(w) <= 1 for w in weights[1:]))
        else None
    )


def calculate(given: Labelled, settings: Settings) -> Lines:
    w, (intercept, *slopes) = two_sides.weight_letters(settings, given.x)
    for j, row in enumerate(given.x, 1):
        yield Given(X.numbered(j), vector(row))
    prompt, form = phrase("max-margin.support"), ListAnswer(any_order=True)
    theirs = yield Found(_SUPPORT, widest_line(given.x, given.y)[1], answer="support", prompt=prompt, type=form)
    rows = sorted(set(two_sides.rows_named(theirs, len(given.x))))
    if len({given.y[j - 1] for j in rows}) < 2:
        raise Undecidable("one class has no support vector")
    p, q = yield from pair_lines(given.x, given.y, rows)

    gaps = [a - b for a, b in zip(p, q, strict=True)]
    yield Line(_GAP, total([gap**2 for gap in gaps]), about=phrase("max-margin.about-gap"), spell=write_exact)
    for slope, gap in zip(slopes, gaps, strict=True):
        yield Line(slope, 2 * gap / _GAP, wrong={_UNSCALED: gap / _GAP}, spell=write_exact)
    yield Line(intercept, 1 - total([a * b for a, b in zip(slopes, p, strict=True)]), spell=write_exact)
    named, model = {name: name for name in (intercept, *slopes)}, WeightsAnswer(classifies=True)
    found = yield Line(
        w, Tuple(tuple(named)), answer="weights", type=model, entries=named, numbered=False, spell=write_exact
    )

    squares, square = total([slope**2 for slope in slopes]), sum(entry**2 for entry in entries_of(found)[1:])
    length = call("sqrt", squares)
    wrong = {_HALF: 1 / length, ROOT_FORGOTTEN: 2 / squares, _WITH_INTERCEPT: 2 / call("sqrt", intercept**2 + squares)}
    root = exact_root(4 / Fraction(square)) if square and is_exact(square) else None
    about = phrase("max-margin.about-width")
    yield Line(_WIDTH, 2 / length, wrong=wrong, answer="width", about=about, as_answer=root)
    for j, (row, label) in enumerate(zip(given.x, given.y, strict=True), 1):
        yield Given(X, column(row))
        yield Given(Y, label)
        yield Line(
            MARGIN, Y * score([*named], coordinates(given.x)), lead=MARGIN.at(j), numbered=False, spell=write_exact
        )


def write(given: Labelled, working: Working, lines: WorkedLines) -> None:
    (w, entries), steps = two_sides.weight_letters(working.settings, given.x), working.steps
    level, support = score(entries, coordinates(given.x)), lines[_SUPPORT].value
    line, layout = working.notation(level, "=", as_expr(0)), working.notation(w, "=", Tuple(tuple(entries)))
    working.question.say("question", line=line, layout=layout, margin=Y * level, width=_WIDTH)
    lines.ask_rounding()
    two_sides.ask_about(working, given.x, given.y)
    working.figure(working.question, lambda: margin_figure(given.x, given.y, working.phrase("points")))

    explain_pair(working, lines)
    steps.say("gap", gap=_GAP, p=P, q=Q)
    steps.show(lines.chain(lines[_GAP]))
    steps.say("slopes", difference=P - Q)
    steps.show(*(lines.chain(lines[name]) for name in entries[1:]))
    steps.say("intercept", p=P)
    steps.show(lines.chain(lines[entries[0]]), lines.stated(lines[w]))
    steps.say("check", margin=working.notation(MARGIN.at(J), "=", Y * level))
    for j, result in enumerate(lines.named(MARGIN), 1):
        chain = lines.chain(result, named=False)
        steps.show(working.claim(chain.lead, *chain.links, as_expr(1)) if j in support else compared(chain, ">", 1))
    steps.say("on-margin", rows=listing(support))
    steps.show(lines.chain(lines[_WIDTH]))
    steps.say("widest", p=P, q=Q)
    steps.show(working.claim(call("norm" if len(entries) > 2 else "abs", P - Q), call("sqrt", _GAP), Link("=", _WIDTH)))
    lines.state("support", listing(support, conjoined=False))
    working.remarks.say("meaning")
    alt, weights = working.phrase("figure"), lines[w].value.entries
    working.figure(working.remarks, lambda: margin_figure(given.x, given.y, alt, weights, support))


KIND = Kind(
    name="max-margin",
    summary="Find the separating line with the widest margin, its support vectors and its width.",
    example="x = [[1, 3], [3, 1], [4, 4], [6, 5], [0, 1]]\ny = [-1, -1, 1, 1, -1]",
    keys=Labelled,
    settle=settle,
    draw=draw,
    workload=lambda given: len(widest_line(given.x, given.y)[1]),
    calculate=calculate,
    write=write,
    mistakes=(_HALF, _UNSCALED, _WITH_INTERCEPT, ROOT_FORGOTTEN),
)
