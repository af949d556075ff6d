"""Finds the first principal component of a few points, and projects them on it."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.grids import Rows, grid
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines, for_each, sum_over
from workbook.exercise.samples import require_addable
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name, total
from workbook.maths.values import column
from workbook.topics.matrices.spectrum import CROSS_ADDED, LAMBDA, SECOND_VECTOR, VECTOR_SWAPPED
from workbook.topics.unsupervised import principal_axis as axis
from workbook.topics.unsupervised.principal_axis import NOT_UNIT, S, U

_J, _P, _SHARE = map(Name, "jpr")
_LETTERS, _BY_N, _UNCENTRED = "xyzw", "covariance-over-n", "projection-uncentred"


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: Rows = key(
        readers.rows(limits.SAMPLES_BY_HAND, limits.PCA_FEATURES),
        "The samples, as rows. With more than two features, the eigenvalues need a computer.",
    )


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.x):
        if len(asked.x[0]) < 2 or len(set(asked.x)) < 2:
            raise InputError("`x` needs 2 features or more, and 2 samples that differ. Give a row for each sample.")
        require_addable(value for row in asked.x for value in row)
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    return fill(asked, x=points) if (points := axis.draw_points(5, random)) else None


def calculate(given: Keys, settings: Settings) -> Lines:
    n, letters = len(given.x), _LETTERS[: len(given.x[0])]
    raw, means, centred = ([Name(letter, accent=accent) for letter in letters] for accent in ("", "bar", "tilde"))
    for name, values in zip(raw, zip(*given.x, strict=True), strict=True):
        yield Given(name, column(values))
    for k, mean in enumerate(means):
        yield Line(mean, sum_over(raw[k].at(_J), _J, n) / n, None if k else "means")
    for k, name in enumerate(centred):
        yield for_each(name, raw[k].at(_J) - means[k], _J, n, None if k else "centre", numbered=False)
    names: dict[tuple[int, int], Name] = {}
    for i, k in combinations_with_replacement(range(len(letters)), 2):
        names[i, k] = names[k, i] = Name("s").at(Name(letters[i]) * Name(letters[k]))
        summed = sum_over(centred[i].at(_J) ** 2 if i == k else centred[i].at(_J) * centred[k].at(_J), _J, n)
        say = None if k else phrase("pca.covariances", count=n - 1)
        yield Line(names[i, k], summed / (n - 1), say, wrong={_BY_N: summed / n})
    covariance = yield Line(
        S, grid(len(letters), len(letters), lambda i, k: names[i, k]), "matrix", answer="covariance", numbered=False
    )
    yield from axis.direction_lines(covariance)

    def along(features: list[Name]) -> Expr:
        return total([feature.at(_J) * U.at(k) for k, feature in enumerate(features, 1)])

    wrong, prompt = {_UNCENTRED: along(raw)}, phrase("pca.prompt-projections")
    yield for_each(_P, along(centred), _J, n, "project", wrong=wrong, answer="projections", prompt=prompt)
    yield Line(_SHARE, LAMBDA.at(1) / total([LAMBDA.at(k + 1) for k in range(len(letters))]), numbered=False)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    header = [_J, *(Name(letter).at(_J) for letter in _LETTERS[: len(given.x[0])])]
    working.question.say("question", S=S, u=U, divisor=Name("n") - 1, count=len(given.x))
    if len(given.x[0]) > 2:
        working.question.say("computer")
    working.question.say("rounding.exact", count=working.settings.decimals)
    working.question.numbered(header, given.x)

    covariance = next(place for place, result in enumerate(lines.results) if result is lines[S]) + 1
    lines.show(*lines.results[:covariance])
    working.steps.say("eigenvalues" if len(given.x[0]) == 2 else "solved", S=S)
    if len(given.x[0]) == 2:
        lines.show(*lines.results[covariance:-2])
    else:
        working.steps.show(lines.stated(lines[LAMBDA]), lines.stated(lines[U]))
    lines.show(lines[_P])
    if constant := [Name(letter) for letter, *values in zip(_LETTERS, *given.x, strict=False) if len(set(values)) == 1]:
        working.remarks.say("constant", features=listing(constant))
    working.remarks.say("share")
    working.remarks.show(lines.chain(lines[_SHARE]))
    working.figure(working.remarks, lambda: axis.axis_figure(given.x, lines[U].value, lines[_P].value))


KIND: Kind[Keys] = Kind(
    name="pca",
    summary="Find the first principal component, and project the samples on it.",
    example="x = [[2, 3], [4, 6], [6, 4], [8, 7], [10, 10]]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(_BY_N, CROSS_ADDED, SECOND_VECTOR, VECTOR_SWAPPED, NOT_UNIT, _UNCENTRED),
    conventions=lambda given, settings: [axis.reversed_axis(KIND.solve(given, settings).answers)],
    no_value=lambda _given, error: f"{error}. Give other samples in `x`.",
)
