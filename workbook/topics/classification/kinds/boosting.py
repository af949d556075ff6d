"""Works rounds of AdaBoost on stumps of one feature."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Line, Lines, first_least, for_each
from workbook.exercise.samples import J, X, points, sample_count
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import E, Name, Tuple, as_expr, call, total
from workbook.maths.rounding import write_exact
from workbook.maths.values import vector
from workbook.topics.classification import two_sides
from workbook.topics.classification.stumps import exactly, has_a_tie, stumps_of, tabulate, weighted_errors

_D, _EPS, _ALPHA, _Z, _UP, _DOWN, _F, _T, _H = map(Name, ("D", "epsilon", "alpha", "Z", "a", "b", "f", "t", "h"))
_CUT, _STUMP = Name("E"), Name("stump")
_UNWEIGHTED, _NO_HALF, _BASE, _NO_Z, _SWAPPED = MISTAKES = (
    "error-unweighted",
    "alpha-half-lost",
    "alpha-base-ten",
    "weights-unnormalised",
    "reweighting-reversed",
)


@readers.reads(readers.list_of(readers.number, limits.POINTS_BY_HAND))
def _feature(raw: object) -> tuple[Fraction, ...]:
    if len((rows := points(raw))[0]) > 1:
        raise InputError(f"the stumps take one feature, not {len(rows[0])}. Give one number for each row.")
    return tuple(value for [value] in rows)


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: tuple[Fraction, ...] = key(_feature, "Each row's one feature.")
    y: tuple[int, ...] = key(two_sides.signs, "Each row's label.")
    rounds: int = key(readers.whole(1, limits.BOOSTING_ROUNDS), "How many stumps to fit.", 2)


def settle(asked: Keys) -> Keys:
    two_sides.require_both_classes(asked)
    if not (is_drawn(asked.x) or is_drawn(asked.y) or all(stump.missed for stump in stumps_of(asked.x, asked.y))):
        raise InputError("one stump gets every row right, so its error is 0 and its α is infinite. Mix the labels.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    count = sample_count(asked, "x", "y") or 8
    places = random.sample(range(1, count + 13), count)
    # Given labels may lead to a tie in their own order, so the points then come in any order.
    x = tuple(map(Fraction, sorted(places) if is_drawn(asked.y) else places))
    given = fill(asked, x=x, y=tuple(random.choices((1, -1), k=count)))
    stumps = stumps_of(given.x, given.y)
    is_sound = len(set(given.y)) == 2 and all(stump.missed for stump in stumps)
    return given if is_sound and not has_a_tie(stumps, count, given.rounds) else None


def calculate(given: Keys, settings: Settings) -> Lines:
    count, stumps = len(given.x), stumps_of(given.x, given.y)
    weights = vector([Fraction(1, count)] * count)
    yield Given(_D, weights, _D.numbered(1))
    for t in range(1, given.rounds + 1):
        sums = [total([_D.at(j) for j in stump.missed]) for stump in stumps]
        best = (errors := weighted_errors(stumps, weights.entries)).index(min(errors))
        missed = stumps[best].missed
        yield Line(_CUT, Tuple(tuple(sums)), numbered=False)
        yield Found(_STUMP, stumps[best], because=first_least(sums, best))

        wrong, about = {_UNWEIGHTED: as_expr(len(missed)) / count}, phrase("boosting.about-error", rows=listing(missed))
        error = yield Line(_EPS, sums[best], lead=_EPS.at(t), answer=("errors", t - 1), wrong=wrong, about=about)
        odds, half = (1 - _EPS) / _EPS, as_expr(1) / 2
        wrong = {_NO_HALF: call("ln", odds), _BASE: half * call("log", odds, 10)}
        yield Line(_ALPHA, half * call("ln", odds), lead=_ALPHA.at(t), answer=("alphas", t - 1), wrong=wrong)
        up, down = E**_ALPHA, E**-_ALPHA
        yield Line(_Z, _EPS * up + (1 - _EPS) * down, lead=_Z.at(t))
        for name, power, other, share, rows in ((_UP, up, down, error, "missed"), (_DOWN, down, up, 1 - error, "hit")):
            wrong, about = {_NO_Z: power, _SWAPPED: other / _Z}, phrase(f"boosting.about-{rows}")
            yield Line(name, power / _Z, lead=name.at(t), accept=exactly(2 * share), wrong=wrong, about=about)
        yield Line(_F, Tuple(tuple(_UP if j in missed else _DOWN for j in range(1, count + 1))), numbered=False)
        lead, answer = _D.numbered(t + 1), ("weights", t - 1)
        weights = yield for_each(_D, _F.at(J) * _D.at(J), J, count, lead=lead, answer=answer, numbered=False)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    steps, eps, alpha, now = working.steps, _EPS.at(_T), _ALPHA.at(_T), _D.numbered(_T).at(J)
    vote = working.notation(alpha, "=", as_expr(1) / 2 * call("ln", (1 - eps) / eps))
    working.question.say("question", count=given.rounds, x=X, error=eps, vote=vote, t=_T, new=_D.numbered(_T + 1))
    lines.ask_rounding()
    two_sides.ask_about(working, tuple(zip(given.x)), given.y, [X])

    stumps = stumps_of(given.x, given.y)
    steps.say("method", weight=now, first=write_exact(Fraction(1, len(given.x))))
    names = (_CUT, _STUMP, _EPS, _ALPHA, _Z, _UP, _DOWN, _D)
    worked = [[result for result in lines.named(name) if not isinstance(result.line, Given)] for name in names]
    for t, (cuts, chosen, error, say, z, up, down, weights) in enumerate(zip(*worked, strict=True), 1):
        steps.heading("round", number=t)
        tabulate(working, stumps, lines.before(cuts, cuts.formula or _CUT).children)
        stump, side = chosen.value, "plus" if chosen.value.left > 0 else "minus"
        steps.say(f"chosen-{side}", h=_H.at(t), cut=write_exact(stump.cut), rows=listing(stump.missed))
        if cuts.value.entries.count(error.value) > 1:
            steps.say("tie")
        steps.show(lines.chain(error), lines.chain(say))
        steps.say("no-better" if 2 * error.value == 1 else "factors", up=up.lead, down=down.lead, z=z.lead)
        steps.show(lines.chain(z))
        for result, share in ((up, error.lead), (down, 1 - error.lead)):
            formula, short = lines.chain(result).links[0], 1 / (2 * share)
            steps.show(working.claim(result.lead, formula, short, *working.evaluation(result.lead, short).links))
        steps.say("reweigh", factor=_F.at(J), up=up.lead, down=down.lead)
        lines.show(weights)
        steps.show(lines.stated(weights))
    votes = total([_ALPHA.at(t) * _H.at(t) for t in range(1, given.rounds + 1)])
    working.remarks.say("meaning", votes=votes)


KIND = Kind(
    name="boosting",
    summary="Work rounds of AdaBoost on stumps: each error, vote and set of weights.",
    example="x = [1, 2, 4, 5, 7, 9]\ny = [1, 1, -1, -1, -1, 1]\nrounds = 2",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=MISTAKES,
)
