"""What the pages of linear and logistic regression share: their letters, the samples, and the order of visits."""

from collections.abc import Sequence

from workbook.exercise.letters import weight_name
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing
from workbook.exercise.working import Working
from workbook.maths.expr import Name
from workbook.topics.descent.linear_loss import COUNT, SAMPLE, Model, X, Y
from workbook.topics.descent.notation import Notation, rate_name, shown_steps
from workbook.topics.descent.regression_keys import Keys

G, J = Name("g"), Name("J")


def notation_of(given: Keys, settings: Settings, also_taken: Sequence[Name] = ()) -> Notation:
    reserved = (X, Y, SAMPLE, COUNT, G, J, Name("I"), *also_taken)
    # An intercept is θ₀, as in the other kinds.
    default = Name("theta" if given.intercept else "w")
    symbol = weight_name(settings, [name.text for name in reserved]) if settings.weight_symbol else default
    rate = rate_name(settings, [*reserved, symbol])
    return Notation(symbol, given.model(symbol).weights, rate, J, G, by_sample=True, reserved=reserved)


def tabulate_samples(given: Keys, model: Model, working: Working) -> None:
    rows = ((*row, target) for row, target in zip(given.rows, given.y, strict=True))
    working.question.numbered([SAMPLE, *model.inputs(SAMPLE), Y.at(SAMPLE)], rows)


def convention_of(given: Keys) -> str:
    return "sgd" if given.method == "sgd" else f"{given.method}-{'mean' if 'mean' in given.loss else 'sum'}"


def ask_method(given: Keys, working: Working) -> None:
    question, visits = working.question, given.visits
    question.say(f"regression-descent.ask-{convention_of(given)}", count=given.steps)
    if given.method == "full":
        return
    period = len(visits)
    if len(shown_steps(period)) < period:
        lengths = range(1, min(period // 2, len(given.y) ** 2) + 1)
        period = next((length for length in lengths if visits[length:] == visits[:-length]), period)
    if given.method == "minibatch":
        listed = (", ".join(map(str, visit)) for visit in visits[:period])
        batches = (working.phrase("regression-descent.batch", samples=samples) for samples in listed)
        question.say("regression-descent.order-batches", order=listing(batches, conjoined=False), count=period)
    else:
        order = listing((number for [number] in visits[:period]), conjoined=False)
        question.say("regression-descent.order-samples", order=order, count=period)
    if period < len(visits):
        question.say("regression-descent.order-repeats", steps=len(visits))
