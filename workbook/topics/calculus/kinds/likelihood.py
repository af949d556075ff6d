"""Estimates a distribution's parameters by maximising the log-likelihood of a sample."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Line, Lines, sum_over
from workbook.exercise.samples import require_addable
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Derivative, Group, Name, as_expr
from workbook.maths.rounding import write_exact
from workbook.maths.values import column
from workbook.topics.calculus.distributions import DISTRIBUTIONS, INDEX, MISTAKES, N, X, hat, slope_of, solved
from workbook.topics.calculus.likelihood_steps import check_maximum, derive, likelihood_figure


@dataclass(frozen=True, kw_only=True)
class Keys:
    distribution: str = key(readers.one_of(*DISTRIBUTIONS), "The distribution that the sample comes from.")
    x: tuple[Fraction, ...] = key(readers.list_of(readers.number, limits.SAMPLES_BY_HAND, 2), "The sample.")


def settle(asked: Keys) -> Keys:
    if is_drawn(asked.x) or is_drawn(asked.distribution):
        return asked
    require_addable(asked.x)
    values, edge = set(asked.x), "so the likelihood is largest at an end of the range, where its derivative is not 0"
    match asked.distribution:
        case "bernoulli" if not values <= {0, 1}:
            raise InputError("`x`: a Bernoulli sample has only the values 0 and 1.")
        case "bernoulli" if len(values) == 1:
            raise InputError(f"`x`: every value is {asked.x[0]}, {edge}. Give both a 0 and a 1.")
        case "poisson" if any(x % 1 or not 0 <= x <= limits.POISSON_COUNT for x in values):
            raise InputError(f"`x`: a Poisson sample has whole numbers from 0 to {limits.POISSON_COUNT:,}.")
        case "exponential" if min(values) < 0:
            raise InputError("`x`: an exponential sample has no negative value.")
        case "poisson" | "exponential" if values == {0}:
            raise InputError(
                "`x`: every value is 0, so no positive rate has the largest likelihood. Add a value above 0."
            )
        case "normal" if len(values) == 1:
            raise InputError("`x`: the values are all equal, so the variance is 0 and the likelihood has no maximum.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    keys = fill(asked, distribution=random.choice(list(DISTRIBUTIONS)))
    family = DISTRIBUTIONS[keys.distribution]
    x = tuple(Fraction(family.draw(random)) for _ in range(family.fewest + random.randint(0, 2)))
    n, mean = len(x), sum(x) / Fraction(len(x))
    # A mean of 1 is its own reciprocal, and a variance of 1 its own root. A whole mean keeps the squares short.
    is_poor = mean in (1, Fraction(1, 2)) or (
        len(family.stages) > 1 and (mean % 1 or sum((v - mean) ** 2 for v in x) == n)
    )
    with suppress(InputError):
        return None if is_poor and is_drawn(asked.x) else settle(fill(keys, x=x))
    return None


def calculate(given: Keys, settings: Settings) -> Lines:
    family, n = DISTRIBUTIONS[given.distribution], len(given.x)
    yield Given(X, column(given.x))
    yield Given(N, n)
    for place, stage in enumerate(family.stages):
        theta = stage.parameter
        term = stage.term.substitute({one.parameter: hat(one.parameter) for one in family.stages})
        yield Line(stage.statistic, sum_over(term, INDEX, n), about=phrase(f"likelihood.about-{stage.statistic.text}"))
        slope = yield Found(
            Name("slope").at(place),
            slope_of(stage.log_likelihood, theta),
            lead=Derivative(Group(stage.log_likelihood), theta, partial=len(family.stages) > 1),
            wrong=stage.wrong_slope,
            about=phrase("likelihood.about-slope"),
            scope=family.scope(stage),
        )
        yield Line(
            hat(theta),
            solved(slope, theta)[-1],
            wrong=stage.wrong,
            answer=("estimate", place) if len(family.stages) > 1 else "estimate",
            about=phrase("likelihood.about-estimate"),
        )


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    family, steps = DISTRIBUTIONS[given.distribution], working.steps
    names = [stage.parameter for stage in family.stages]
    density = working.notation(
        Name("f" if given.distribution in ("normal", "exponential") else "P")(X), "=", family.density
    )
    sample = listing(map(write_exact, given.x), conjoined=False)
    working.question.say("sample", n=working.claim(N, as_expr(len(given.x))), values=sample)
    working.question.say(given.distribution, first=names[0], last=names[-1])
    working.question.show(density)
    working.question.say("question", estimates=listing(map(hat, names)), count=len(names))
    lines.ask_rounding()
    for stage in family.stages:
        derive(working, family, stage)
        steps.say("put-in")
        steps.show(*(lines.chain(lines[name], in_stages=True) for name in (stage.statistic, hat(stage.parameter))))
    check_maximum(working, family)
    working.remarks.say(f"meaning-{given.distribution}")
    values = {N: len(given.x)} | {one.statistic: lines[one.statistic].value for one in family.stages}
    values |= {name: lines[hat(name)].value for name in names}
    working.figure(working.remarks, lambda: likelihood_figure(family.stages, given.x, values))


KIND = Kind(
    name="likelihood",
    summary="Estimate a distribution's parameters by maximum likelihood.",
    example='distribution = "bernoulli"\nx = [1, 0, 1, 1, 0]',
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=lambda given: given.distribution,
    calculate=calculate,
    write=write,
    mistakes=MISTAKES,
)
