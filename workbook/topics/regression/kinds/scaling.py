"""Scales each feature: to mean 0 and standard deviation 1, or to the range from 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.grids import Rows, grid
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines, for_each, sum_over
from workbook.exercise.samples import SAMPLE_HEADING, read_rows, require_addable, whole_deviations
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name, call
from workbook.maths.values import vector
from workbook.topics.regression.figures import scaling_figure

_J, _Z = Name("j"), Name("Z")
_LETTERS = ("x", "z", "mu", "sigma", "m", "R")


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: Rows = key(read_rows, "A row for each sample. A list is one feature.")
    method: str = key(
        readers.one_of("standard", "sample", "min-max"),
        "The variance divides by n with standard, and by n − 1 with sample.",
        "standard",
    )


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.x):
        if len(asked.x) < 2:
            raise InputError("`x` has one sample, and scaling needs two or more. Write one feature as x = [1, 2, 3].")
        require_addable(value for row in asked.x for value in row)
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    columns = []
    for unit in random.sample((1, 10), 2):
        if asked.method != "min-max":
            gaps = whole_deviations(random, 5, 8, variances=(4, 16, 25))
        else:
            width = random.choice((5, 8, 10, 20))
            gaps = random.sample([0, width, *random.sample(range(1, width), 3)], 5)
        start = random.randint(9, 20)
        columns.append([Fraction(unit * (start + gap)) for gap in gaps])
    return fill(asked, x=tuple(zip(*columns, strict=True)))


def _names(given: Keys) -> list[list[Name]]:
    """Returns each feature's names: its values, scaled values, mean, deviation, minimum and range."""
    if (count := len(given.x[0])) == 1:
        return [list(map(Name, _LETTERS))]
    x, z, *others = map(Name, _LETTERS)
    return [[x.numbered(k), z.numbered(k), *(name.at(k) for name in others)] for k in range(1, count + 1)]


def calculate(given: Keys, settings: Settings) -> Lines:
    n, names = len(given.x), _names(given)
    for k, (x, z, mean, deviation, least, width) in enumerate(names):
        yield Given(x, vector(values := [row[k] for row in given.x]))
        if given.method != "min-max":
            yield Line(mean, sum_over(x.at(_J), _J, n) / n, "mean", answer=("means", k))
            gap, spread = x.at(_J) - mean, deviation
            squares = sum_over(gap**2, _J, n)
            count, other, mistake = (
                (n, n - 1, "sample-deviation") if given.method == "standard" else (n - 1, n, "population-deviation")
            )
            wrong = {mistake: call("sqrt", squares / other), "variance-as-deviation": squares / count}
            say = f"deviation-{given.method}"
            yield Line(deviation, call("sqrt", squares / count), say, wrong=wrong, answer=("deviations", k))
            wrong = {"scaled-unshifted": x.at(_J) / deviation}
        else:
            yield Line(least, call("min", x), "minimum", answer=("minima", k))
            gap, spread, wrong = x.at(_J) - least, width, {"maximum-as-range": call("max", x)}
            yield Line(width, call("max", x) - least, "range", wrong=wrong, answer=("ranges", k))
            wrong = {"scaled-unshifted": x.at(_J) / width}
        if len(set(values)) > 1:
            yield for_each(z, gap / spread, _J, n, "scale", wrong=wrong)
        else:
            yield for_each(z, gap, _J, n, "constant")
    yield Line(_Z, grid(n, len(names), lambda j, k: names[k][1].at(j + 1)), answer="scaled", numbered=False)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    names = _names(given)
    centres, spreads = zip(*(one[4:] if given.method == "min-max" else one[2:4] for one in names), strict=True)
    working.question.say(f"question-{given.method}", centres=listing(centres), spreads=listing(spreads), Z=_Z)
    if any(len(set(values)) == 1 for values in zip(*given.x, strict=True)):
        working.question.say("convention")
    lines.ask_rounding()
    working.question.numbered([SAMPLE_HEADING, *(x for x, *_ in names)], given.x)
    for (x, z, *_), centre, spread in zip(names, centres, spreads, strict=True):
        if names[1:]:
            working.steps.heading("feature", x=x)
        lines.show(lines[centre], lines[spread], lines[z])
    working.remarks.say("meaning-min-max" if given.method == "min-max" else "meaning-standard")
    if len(names) == 2:
        working.figure(working.remarks, lambda: scaling_figure(given.x, lines[_Z].value.rows))


KIND = Kind(
    name="scaling",
    summary="Standardise each feature, or scale it to the range from 0 to 1.",
    example='x = [[80, 1], [50, 5], [65, 2]]\nmethod = "min-max"',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(
        "sample-deviation",
        "population-deviation",
        "variance-as-deviation",
        "maximum-as-range",
        "scaled-unshifted",
    ),
)
