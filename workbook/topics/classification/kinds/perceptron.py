"""Trains a perceptron from zero, row by row, until a pass changes nothing."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import ListAnswer, WeightsAnswer
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.letters import free_name
from workbook.exercise.lines import Found, Given, Line, Lines
from workbook.exercise.samples import J, X, coordinates
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name, Product, Tuple, as_expr, total
from workbook.maths.rounding import write_exact
from workbook.maths.values import column, vector
from workbook.topics.classification import two_sides
from workbook.topics.classification.decisions import compared
from workbook.topics.classification.figures import margin_figure
from workbook.topics.classification.two_sides import MARGIN, Labelled, Y, perceptron_margins, score

_UPDATES = Name("updates")
_NO_LABEL, _NO_INTERCEPT, _ONE_PASS = "update-without-label", "intercept-not-updated", "one-pass-only"


@dataclass(frozen=True, kw_only=True)
class Keys(Labelled):
    rate: Fraction = key(readers.positive, "The learning rate.", Fraction(1))


def workload(given: Keys) -> tuple[int, int]:
    """Returns how many passes and updates there are."""
    margins = perceptron_margins(given.x, given.y)
    return len(margins) // len(given.x), sum(margin <= 0 for margin in margins)


def settle(asked: Keys) -> Keys:
    two_sides.require_separable(asked, "the perceptron would never stop")
    if not (is_drawn(asked.x) or is_drawn(asked.y) or perceptron_margins(asked.x, asked.y)):
        most = limits.PERCEPTRON_VISITS
        raise InputError(f"the perceptron needs over {most} visits to rows. Move the classes apart, or nearer to 0.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    x, y = two_sides.draw_separated(asked.x, asked.y, 4, range(-3, 5), random)
    passes, updates = workload(given := fill(asked, x=x, y=y))
    if not is_drawn(asked.x):
        return given if passes else None
    is_short = passes == 3 and (updates == 4 or len(x) != 4)
    # Only the first row, which meets weights of 0, may lie on the line.
    return given if is_short and perceptron_margins(x, y).count(0) == 1 else None


def calculate(given: Keys, settings: Settings) -> Lines:
    (w, entries), x, eta = two_sides.weight_letters(settings, given.x), coordinates(given.x), _rate(settings)
    named, passes, updates = {name: name for name in entries}, workload(given)[0], list[int]()
    one, zero, rate = as_expr(1), as_expr(0), () if given.rate == 1 else (eta,)

    def step(label: Expr, first: Expr, row: list[Expr]) -> Expr:
        return Product((*rate, label, Tuple((first, *row))), "×")

    yield Given(eta, given.rate)
    yield Given(w, vector([0] * len(entries)), w.numbered(0), named)
    # After a mistake it may never come to a clean pass.
    for turn in range(1, passes + 6):
        before = len(updates)
        for j, (row, label) in enumerate(zip(given.x, given.y, strict=True), 1):
            yield Given(X, column(row))
            yield Given(Y, label)
            about = phrase("perceptron.about-margin", row=j, turn=turn)
            if (yield Line(MARGIN, Y * score(entries, x), lead=MARGIN.at(j), about=about, spell=write_exact)) <= 0:
                updates.append(j)
                wrong = {_NO_LABEL: w + step(one, one, [*x]), _NO_INTERCEPT: w + step(Y, zero, [*x])}
                about, lead = phrase("perceptron.about-update", row=j), w.numbered(len(updates))
                yield Line(w, w + step(Y, one, [*x]), lead=lead, entries=named, wrong=wrong, about=about)
        if turn == 1:
            early = {_ONE_PASS: [*updates]}
        if len(updates) == before:
            break
    prompt, form = phrase("perceptron.updates"), ListAnswer(is_sorted=False)
    theirs = yield Found(_UPDATES, updates, answer="updates", prompt=prompt, type=form, wrong=early)
    rows = two_sides.rows_named(theirs, len(given.x))

    def summed(first: Expr) -> Expr:
        times = {j: as_expr(rows.count(j) * given.y[j - 1]) for j in sorted(set(rows))}
        return total([step(count, first, [*map(write_exact, given.x[j - 1])]) for j, count in times.items()])

    wrong, model = {_NO_INTERCEPT: summed(zero)}, WeightsAnswer(classifies=True)
    yield Line(w, summed(one), "sum", wrong=wrong, answer="weights", type=model, numbered=False, trivial=len(rows) == 1)


def _rate(settings: Settings) -> Name:
    return free_name(settings.rate_symbol, ["eta"], [X, Y, J, MARGIN, settings.weight_symbol or Name("w")])


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    (w, entries), x = two_sides.weight_letters(working.settings, given.x), coordinates(given.x)
    eta, layout = _rate(working.settings), working.notation(w, "=", Tuple(tuple(entries)))
    margin = working.notation(MARGIN, "=", Y * score(entries, x))
    rule = working.notation(w, "←", w + eta * Y * Tuple((as_expr(1), *x)))
    working.question.say("question", layout=layout, rate=working.given(eta, given.rate), margin=margin, rule=rule)
    lines.ask_rounding()
    two_sides.ask_about(working, given.x, given.y)

    working.steps.say("method", margin=MARGIN.at(J), weights=w.numbered(Name("t")), t=Name("t"))
    *worked, _, last = (result for result in lines.results if not isinstance(result.line, Given))
    passes = 0
    for result in worked:
        if result.lead == MARGIN.at(1):
            working.steps.heading("pass", number=(passes := passes + 1))
        chain = lines.chain(result, named=False)
        working.steps.show(
            compared(chain, ">" if result.value > 0 else "≤", 0) if result.line.name == MARGIN else chain
        )
    working.steps.say("clean", number=passes)
    lines.show(last)
    lines.state("updates", listing(lines[_UPDATES].value, conjoined=False))
    # Both parts come of the same passes, so neither is tied to a line, and they share the points.
    lines.state("weights", listing([lines.stated(last)]))
    working.remarks.say("meaning")
    alt = working.phrase("figure")
    working.figure(working.remarks, lambda: margin_figure(given.x, given.y, alt, last.value.entries))


KIND = Kind(
    name="perceptron",
    summary="Train a perceptron from zero, row by row, until a pass makes no update.",
    example="x = [[2, 1], [0, -1], [-1, 2], [1, 3]]\ny = [1, -1, -1, 1]",
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=workload,
    calculate=calculate,
    write=write,
    mistakes=(_NO_LABEL, _NO_INTERCEPT, _ONE_PASS),
)
