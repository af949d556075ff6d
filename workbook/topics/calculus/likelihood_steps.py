"""The key of a maximum-likelihood estimate: its algebra, the second-derivative check, and the figure."""

import math
from collections.abc import Mapping
from fractions import Fraction

from workbook.exercise.plots import as_float, curve, function_of
from workbook.exercise.steps import Figure, Link, Panel, Trace, phrase
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import ZERO, Call, Name
from workbook.maths.rounding import write_exact
from workbook.maths.scope import Function
from workbook.maths.values import Exact
from workbook.topics.calculus.distributions import (
    CONSTANT,
    INDEX,
    LOG_LIKELIHOOD,
    MEAN,
    SQUARES,
    VARIANCE,
    Distribution,
    P,
    Stage,
    X,
    hat,
    ln,
    slope_of,
    solved,
    summed,
    without_sums,
)


def derive(working: Working, family: Distribution, stage: Stage) -> None:
    """Finds one estimate in letters, so these lines are judged for any sample."""
    steps, claim, theta, numbers = working.steps, working.claim, stage.parameter, working.scope
    working.scope = family.scope(stage)
    statistic, function = claim(stage.statistic, summed(stage.term)), LOG_LIKELIHOOD(theta)
    if len(family.stages) > 1:
        steps.heading(f"stage-{theta.text}")
    if stage is family.stages[0]:
        steps.say("logs", l=LOG_LIKELIHOOD, statistic=statistic)
        steps.show(claim(function, summed(ln(family.density.substitute({X: X.at(INDEX)}))), stage.log_likelihood))
    else:
        steps.say("next", mean=working.notation(MEAN, "=", hat(MEAN)), statistic=statistic, v=theta)
        steps.show(claim(function, stage.log_likelihood))
    slope = slope_of(stage.log_likelihood, theta)
    steps.say("differentiate-held" if theta == MEAN else "differentiate", theta=theta, other=VARIANCE)
    steps.show(claim(LOG_LIKELIHOOD(theta, primes=1), slope))
    factor, right, root = solved(slope, theta)
    # From here the parameter is its estimate, so the equations are claims.
    solution = working.define(theta, root)
    steps.say("solve", zero=claim(slope, ZERO), cleared=claim(factor * theta, right), solution=solution)
    working.scope = numbers


def check_maximum(working: Working, family: Distribution) -> None:
    steps, hats = working.steps, {stage.parameter: hat(stage.parameter) for stage in family.stages}
    if len(hats) > 1:
        steps.heading("check")
    steps.say("second", count=len(hats))
    for stage in family.stages:
        theta, numbers, working.scope = stage.parameter, working.scope, family.scope(stage)
        second = slope_of(slope_of(stage.log_likelihood, theta), theta)
        steps.show(working.claim(LOG_LIKELIHOOD(theta, primes=2), second))
        working.scope = numbers
        working.mean(LOG_LIKELIHOOD, Function((theta,), stage.log_likelihood.substitute(hats | {theta: theta})))
        chain = working.evaluation(LOG_LIKELIHOOD(hat(theta), primes=2), second.substitute(hats))
        steps.show(replace(chain, links=(*chain.links, Link("<", ZERO))))
    steps.say("maximum", count=len(hats))


def likelihood_figure(
    stages: tuple[Stage, ...], sample: tuple[Fraction, ...], values: Mapping[Name, Exact]
) -> Figure | None:
    """Each panel varies one parameter, with any other at its estimate. `values` has the statistics and estimates."""
    numbers = {name: write_exact(value) for name, value in values.items()}
    if not all(1e-50 < abs(as_float(value)) < 1e50 for value in values.values() if value):
        return None
    sums = {SQUARES: write_exact(sum(x * x for x in sample))}
    if any(isinstance(node, Call) and node.function == "factorial" for node in stages[0].log_likelihood.walk()):
        sums[CONSTANT] = write_exact(Fraction(sum(math.lgamma(x + 1) for x in sample)))
    panels = []
    for stage in stages:
        name, best = stage.parameter, as_float(values[stage.parameter])
        height = without_sums(stage.log_likelihood).substitute({**numbers, **sums, name: name})
        if name == MEAN:
            reach = 2 * math.sqrt(values[VARIANCE])
            ends = best - reach, best + reach
        else:
            ends = (best / 5, 1 - (1 - best) / 5) if name == P else (best / 3, 2.5 * best)
        top = Trace(((best, function_of(height, [name])(best)),), "dots", phrase("likelihood.peak"))
        panels.append(Panel(name, LOG_LIKELIHOOD(name), (Trace(curve(height, name, *ends)), top)))
    return Figure(tuple(panels), phrase("likelihood.figure", count=len(panels)))
