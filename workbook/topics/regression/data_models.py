"""Writes a fitted model and its objective as formulas, and names it in a few words."""

from collections.abc import Sequence

from workbook.exercise.letters import free_name, weight_name
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Inline, Phrase, listing, phrase
from workbook.exercise.working import Working
from workbook.maths.expr import ONE, Dots, Expr, Name, Series, as_expr, call, total
from workbook.maths.rounding import write_exact
from workbook.topics.regression.data_study import Fitted, Study
from workbook.topics.regression.dataset import Variable
from workbook.topics.regression.derivation_letters import LOSS, TARGET, J, K, M

_X, _PREDICTED = Name("x"), Name("y", accent="hat")
_MOST_IN_FULL = 4


def weight_letter(settings: Settings) -> Name:
    return weight_name(settings, ("X", "x", "y", "m", "n", "d", "D", "J", "T", "lambda"))


def feature_letter(study: Study, feature: Variable) -> Name:
    return _X.at(study.features.index(feature) + 1) if study.features[1:] else _X


def _columns(study: Study, fit: Fitted) -> list[Expr]:
    return [feature_letter(study, x) ** power if power > 1 else feature_letter(study, x) for x, power in fit.terms]


def term_names(study: Study, fit: Fitted) -> list[Inline]:
    pairs = zip(fit.terms, _columns(study, fit), strict=True)
    terms = (column if power > 1 or x.name == _X.text else x.name for (x, power), column in pairs)
    return [*[phrase("data.intercept")] * fit.model.intercept, *terms]


def _elided(items: Sequence[Expr], first: int) -> list[Expr]:
    return list(items) if len(items) <= max(_MOST_IN_FULL, first + 2) else [*items[:first], Dots(), items[-1]]


def describe(working: Working, study: Study, fit: Fitted) -> list[Phrase]:
    """Returns the sentences that fix one model. What models share is in `state_conventions`."""
    model, theta, columns = fit.model, weight_letter(working.settings), _columns(study, fit)
    # The dots must leave no doubt: they follow the first power of the second feature, and hide no choice of features.
    first = min(model.degree, _MOST_IN_FULL) + 1 if fit.features[1:] else 2
    if is_chosen := fit.features != study.features:
        first = len(columns) if model.degree == 1 else first
    scaled: list[Expr] = [free_name(Name("z"), "u", [theta]).at(k + 1) for k in range(len(columns))]
    terms = [theta.at(k) * column for k, column in enumerate(scaled if model.standardize else columns, 1)]
    shown = _elided(terms, 2 if model.standardize else first)
    formula = working.notation(_PREDICTED, "=", total([*[theta.at(0)] * model.intercept, *shown]))
    said = [phrase("data.model", model=formula)]
    if model.standardize:
        new, old = listing(_elided(scaled, 1), conjoined=False), listing(_elided(columns, first), conjoined=False)
        said = [phrase("data.model-scaled", model=formula, scaled=new, columns=old, count=len(columns))]
    if is_chosen:
        said.append(phrase("data.uses", features=listing(feature.name for feature in fit.features)))
    if model.degree > 1 and fit.features[1:]:
        said.append(phrase("data.powers", degree=model.degree))
    wording = "ridge" if model.ridge else "lasso" if model.lasso else "least-squares"
    said.append(phrase(f"data.{wording}", objective=working.notation(LOSS, "=", _objective(fit, theta))))
    if run := fit.run:
        plan = run.schedule
        method = phrase(f"data.{plan.method}")
        said.append(phrase("data.descent", method=method, rate=write_exact(plan.rate), count=run.epochs))
        said.append(phrase(f"data.order-{plan.method}", seed=plan.seed, size=plan.batch(len(fit.problem.rows))))
    return said


def _objective(fit: Fitted, theta: Name) -> Expr:
    """Ridge and the Lasso are scaled as in scikit-learn, and a descent's loss is half a mean."""
    model, half_mean = fit.model, ONE / (2 * M)
    squares = Series((_PREDICTED.at(J) - TARGET) ** 2, J, ONE, M)

    def penalty(term: Expr) -> Expr:
        count, size = len(fit.terms), model.ridge or model.lasso
        summed = Series(term, K, ONE, as_expr(count)) if count > 1 else term.substitute({K: ONE})
        return summed if size == 1 else write_exact(size) * summed

    if model.lasso:
        return half_mean * squares + penalty(call("abs", theta.at(K)))
    summed = squares + penalty(theta.at(K) ** 2) if model.ridge else squares
    return half_mean * summed if fit.run else summed


def state_conventions(working: Working, fits: Sequence[Fitted]) -> None:
    working.question.say("data.training-sum", j=J, rows=working.notation(M, "=", as_expr(len(fits[0].problem.rows))))
    if any(fit.model.standardize for fit in fits):
        working.question.say("data.standardize")
    if any(fit.model.lasso for fit in fits):
        working.question.say("data.converge")


def short_names(fits: Sequence[Fitted]) -> list[Inline]:
    """Returns names such as "degree 10, ridge", with what tells the models apart."""
    models, names = [fit.model for fit in fits], list[Inline]()
    for fit in fits:
        model = fit.model
        words = [phrase("data.name-degree", degree=model.degree)] * any(other.degree > 1 for other in models)
        if any(len(other.features) != len(fit.features) for other in fits):
            words.append(phrase("data.name-features", count=len(fit.features)))
        for penalty in ("ridge", "lasso"):
            if size := getattr(model, penalty):
                word, varies = phrase(f"data.name-{penalty}"), {getattr(other, penalty) for other in models} - {0, size}
                words.append(phrase("data.name-sized", name=word, size=write_exact(size)) if varies else word)
        words += [phrase(f"data.name-{model.method}")] * bool(fit.run)
        words += [phrase("data.name-no-intercept")] * (not model.intercept)
        names.append(listing(words or [phrase("data.name-least-squares")], conjoined=False))
    return names
