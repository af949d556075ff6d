"""Runs k-means from given centres until no point moves."""

from dataclasses import dataclass
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.grids import Rows, as_rows
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Line, Lines, first_least
from workbook.exercise.samples import J, coordinates, points
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Matrix, Name, Tuple, call, point, total
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_exact
from workbook.maths.values import entries_of, vector
from workbook.topics.unsupervised.clusters import figure, rounds_of, suits_a_draw

_MU, _D, _NEAREST, _CLUSTERS, _CENTRES = map(Name, ("mu", "d", "nearest", "c", "M"))
_BLOCKS, _SUMMED, _BY_ALL, _EARLY = MISTAKES = ("distance-by-blocks", "centre-summed", "centre-over-all", "one-round")
_SLIP_DISTANCES = 16


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: Rows = key(points, "The points, a row each.")
    centres: Rows = key(points, "The centres to start from, a row each.")
    k: int | None = key(readers.whole(2, limits.CLUSTERS), "How many centres to draw, else two.", None, steers=True)


def settle(asked: Keys) -> Keys:
    k = (asked.k or 2) if is_drawn(asked.centres) else len(asked.centres)
    if not 2 <= k <= limits.CLUSTERS or asked.k not in (None, k):
        raise InputError(f"`centres` has {k} rows, but it needs {asked.k or f'from 2 to {limits.CLUSTERS}'}.")
    if not is_drawn(asked.x) and len(set(asked.x)) < k:
        raise InputError(f"{k} clusters need {k} different points, but `x` has {len(set(asked.x))}.")
    if not (is_drawn(asked.x) or is_drawn(asked.centres)):
        if (size := len(asked.x[0])) != len(asked.centres[0]):
            raise InputError(f"a row of `x` has {size} numbers, but a row of `centres` has {len(asked.centres[0])}.")
        if len(rounds_of(asked.x, asked.centres)) > limits.CLUSTER_ROUNDS:
            raise InputError(f"k-means needs over {limits.CLUSTER_ROUNDS} rounds here. Start from better `centres`.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    k, x = (asked.k or 2) if is_drawn(asked.centres) else len(asked.centres), asked.x
    if is_drawn(x):
        around = [[5], [5]] if is_drawn(asked.centres) else [[*map(int, c)] for c in zip(*asked.centres, strict=True)]
        x = as_rows([random.randint(min(c) - 5, max(c) + 5) for c in around] for _ in range(k + 4))
    given = fill(asked, x=x, centres=tuple(random.sample(x, k)))
    if is_drawn(asked.x) and len(set(x)) < len(x):
        return None
    return given if suits_a_draw(x, given.centres, strictly=is_drawn(asked.x) and is_drawn(asked.centres)) else None


def calculate(given: Keys, settings: Settings) -> Lines:
    count, rows = len(given.x), [list(map(write_exact, row)) for row in given.x]
    centres = [_MU.at(i) for i in range(1, len(given.centres) + 1)]
    parts = {mu: [_MU.at(mu.sub or mu, x.sub or x) for x in coordinates(given.x)] for mu in centres}
    named = {mu: {entry: entry for entry in entries} for mu, entries in parts.items()}

    def means(clusters: list[int], i: int, divisor: int | None = None) -> list[Expr]:
        mine = [row for row, cluster in zip(rows, clusters, strict=True) if cluster == i]
        sums, divisor = [total(column) for column in zip(*mine, strict=True)], divisor or len(mine)
        return [one / divisor if divisor > 1 else one for one in sums] or [*parts[centres[i - 1]]]

    for mu, centre in zip(centres, given.centres, strict=True):
        yield Given(mu, vector(centre), entries=named[mu])
    history: list[list[int]] = []
    for turn in range(1, limits.CLUSTER_ROUNDS + 1):
        history.append(clusters := [])
        for j, row in enumerate(rows, 1):
            gaps = [[a - b for a, b in zip(row, parts[mu], strict=True)] for mu in centres]
            squared = Tuple(tuple(total([gap**2 for gap in one]) for one in gaps))
            wrong: dict[str, Expr] = {_BLOCKS: Tuple(tuple(total([call("abs", gap) for gap in one]) for one in gaps))}
            about, numbered = phrase("k-means.about-distances", row=j, turn=turn), turn * count <= _SLIP_DISTANCES
            found = yield Line(_D, squared, lead=_D.numbered(j), wrong=wrong, about=about, numbered=numbered)
            clusters.append(best := found.entries.index(min(found.entries)) + 1)
            yield Found(_NEAREST, best, because=first_least([_D.at(i + 1) for i in range(len(centres))], best - 1))
        if history[-2:] == [clusters] * 2:
            break
        for i, mu in enumerate(centres, 1):
            wrong = {_SUMMED: point(means(clusters, i, 1)), _BY_ALL: point(means(clusters, i, count))}
            about = phrase("k-means.about-centre", number=i, turn=turn)
            yield Line(mu, point(means(clusters, i)), entries=named[mu], wrong=wrong, about=about)
    prompt, early = phrase("k-means.clusters"), {_EARLY: vector(history[0])}
    theirs = yield Found(_CLUSTERS, vector(clusters), answer="clusters", prompt=prompt, wrong=early)
    if not set(clusters := entries_of(theirs)) <= set(numbers := range(1, len(centres) + 1)):
        raise Undecidable("it names no cluster")
    right, *slips = (Matrix(tuple(tuple(means(clusters, i, by)) for i in numbers)) for by in (None, 1, count))
    wrong, prompt = dict(zip((_SUMMED, _BY_ALL), slips, strict=True)), phrase("k-means.centres")
    yield Line(_CENTRES, right, answer="centres", prompt=prompt, wrong=wrong, numbered=False)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    steps, k = working.steps, len(given.centres)
    starts = [working.given(_MU.at(i), vector(centre)) for i, centre in enumerate(given.centres, 1)]
    working.question.say("question", centres=listing(starts), c=_CLUSTERS, M=_CENTRES)
    lines.ask_rounding()
    working.question.numbered([working.phrase("point", j=J), *coordinates(given.x)], given.x)

    steps.say("method", distances=_D.numbered(J), j=J)
    rounds = rounds_of(given.x, given.centres)
    worked = iter(result for result in lines.results if isinstance(result.line, Line))
    nearest = iter(result.value for result in lines.named(_NEAREST))
    for turn in range(1, len(rounds) + 1):
        steps.heading("round", number=turn)
        steps.show(*(lines.chain(next(worked), named=False) for _ in given.x))
        clusters = [next(nearest) for _ in given.x]
        for i in range(1, k + 1):
            members = [j for j, cluster in enumerate(clusters, 1) if cluster == i]
            steps.say("members" if members else "empty", number=i, rows=listing(members), count=len(members))
        steps.say("move" if turn < len(rounds) else "still")
        if turn < len(rounds):
            steps.show(*(lines.chain(next(worked), named=False) for _ in range(k)))
    working.remarks.say("meaning")
    working.figure(working.remarks, lambda: figure(given.x, rounds))


KIND = Kind(
    name="k-means",
    summary="Run k-means from given centres until no point changes its cluster.",
    example="x = [[1, 1], [2, 3], [3, 2], [7, 5], [8, 8], [9, 5]]\ncentres = [[1, 1], [3, 2]]",
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=lambda given: len(rounds_of(given.x, given.centres)),
    calculate=calculate,
    write=write,
    mistakes=MISTAKES,
)
