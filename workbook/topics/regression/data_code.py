"""The Python that gives a key's numbers from the sheet's CSV. Nothing that a user typed goes into it but numbers."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from textwrap import indent

from workbook.exercise.steps import Code
from workbook.topics.regression.data_keys import Model, Source
from workbook.topics.regression.data_study import Fitted, Run, Study

_ALL = "slice(-1)"
_BATCHES = """\
for epoch in range({{epochs}}):
    order = {order}
    for start in range(0, m, {{size}}):
        i = order[start : start + {{size}}]
        gradient = (A[i] @ theta - b[i]) @ A[i] / len(i)
        theta -= {{rate}} * {step}"""
_SAG = """\
cache, total = np.zeros(m), np.zeros(len(theta))
for epoch in range({{epochs}}):
    for i in random.randint(m, size=m):
        error = A[i] @ theta - b[i]
        total += (error - cache[i]) * A[i]
        cache[i] = error
        theta -= {{rate}} * {step}"""


def code_for(source: Source, study: Study, fits: Sequence[Fitted]) -> Code:
    estimators = sorted({_estimator(fit.model).partition("(")[0] for fit in fits if not fit.run})
    lines = [
        "import numpy as np",
        "from sklearn import metrics",
        *[f"from sklearn.linear_model import {', '.join(estimators)}"] * bool(estimators),
        *["from sklearn.model_selection import train_test_split"] * bool(source.test_size),
        *["from sklearn.preprocessing import StandardScaler"] * any(fit.model.standardize for fit in fits),
        "",
        f'name = "{study.file_name}"',
        'data = np.loadtxt(name, delimiter=",", skiprows=1, ndmin=2,',
        '                  encoding="utf-8-sig")',
    ]
    if source.test_size:
        size = int(source.test_size) if source.test_size >= 1 else float(source.test_size)
        lines.append(f"train, test = train_test_split(data, test_size={size}, random_state={source.split_seed})")
    else:
        lines.append("train = test = data")
    lines.append("b, y = train[:, -1], test[:, -1]")
    report = ["mse = metrics.mean_squared_error(y, predicted)"]
    if len(fits) == 1:
        report += ["mae = metrics.mean_absolute_error(y, predicted)", "print(theta, mse, mse**0.5, mae)"]
    else:
        report.append("print(theta, mse)")
    for _, neighbours in groupby(fits, key=lambda fit: (fit.model.method, fit.model.intercept)):
        alike = list(neighbours)
        run = alike[0].run
        body = [*_columns(alike), *(_descent(alike, run) if run else _fitting(alike[0].model)), *report]
        lines += ["", _for_each("\n".join(body), [_settings(study, fit) for fit in alike])]
    return Code("\n".join(lines).replace(f"[:, {_ALL}]", "[:, :-1]"))


def _for_each(body: str, models: Sequence[Mapping[str, str]]) -> str:
    """Writes in the settings that the models share, and loops over the others."""
    first = models[0]
    if len(models) == 1:
        return body.format_map(first)
    used = [name for name in first if f"{{{name}}}" in body]
    varied = [name for name in used if any(model[name] != first[name] for model in models)] or used[-1:]
    rows = (", ".join(model[name] for name in varied) for model in models)
    listed = "".join(f"    ({row}),\n" if varied[1:] else f"    {row},\n" for row in rows)
    body = body.format_map({**first, **{name: name for name in varied}}).replace("model = model\n", "")
    return f"for {', '.join(varied)} in [\n{listed}]:\n{indent(body, '    ')}"


def _settings(study: Study, fit: Fitted) -> dict[str, str]:
    model, places = fit.model, [study.features.index(feature) for feature in fit.features]
    chosen = _ALL if fit.features == study.features else str(places)
    settings = {"features": chosen, "degree": str(model.degree), "scaled": str(model.standardize)}
    if not (run := fit.run):
        return settings | {"model": _estimator(model)}
    return settings | {
        "ridge": f"{float(model.ridge)!r}",
        "seed": str(run.schedule.seed),
        "epochs": str(run.epochs),
        "size": str(run.schedule.batch(len(fit.problem.rows))),
        "rate": f"{float(run.schedule.rate)!r}",
    }


def _columns(fits: Sequence[Fitted]) -> list[str]:
    lines = ["A, X = train[:, {features}], test[:, {features}]"]
    if any(fit.model.degree > 1 for fit in fits):
        lines.append("powers = np.arange({degree}) + 1")
        lines.append("A, X = ((Z[:, :, None] ** powers).reshape(len(Z), -1) for Z in (A, X))")
    scaled = [fit.model.standardize for fit in fits]
    scaling = "scaler = StandardScaler().fit(A)\nA, X = scaler.transform(A), scaler.transform(X)"
    if any(scaled):
        lines.append(scaling if all(scaled) else f"if {{scaled}}:\n{indent(scaling, '    ')}")
    return lines


def _estimator(model: Model) -> str:
    if model.lasso:
        name, options = "Lasso", [f"alpha={float(model.lasso)!r}", "tol=1e-12", "max_iter=10**7"]
    elif model.ridge:
        name, options = "Ridge", [f"alpha={float(model.ridge)!r}", 'solver="svd"']
    else:
        # From scikit-learn 1.9 its default drops small singular values, which powers or unequal units bring.
        name, options = "LinearRegression", ["tol=0"]
    options += ["fit_intercept=False"] * (not model.intercept)
    return f"{name}({', '.join(options)})"


def _fitting(model: Model) -> list[str]:
    return [
        "model = {model}",
        "predicted = model.fit(A, b).predict(X)",
        f"theta = {'np.r_[model.intercept_, model.coef_]' if model.intercept else 'model.coef_'}",
    ]


def _descent(fits: Sequence[Fitted], run: Run) -> list[str]:
    method, intercept = run.schedule.method, fits[0].model.intercept
    penalised, gradient = any(fit.model.ridge for fit in fits), "total / m" if method == "sag" else "gradient"
    loop = (_SAG if method == "sag" else _BATCHES).format(
        order="np.arange(m)" if method == "full" else "random.permutation(m)",
        step=f"({gradient} + shrink * theta)" if penalised else gradient,
    )
    return [
        *["A, X = (np.c_[np.ones(len(Z)), Z] for Z in (A, X))"] * intercept,
        "m, theta = len(b), np.zeros(A.shape[1])",
        *["shrink = np.full(len(theta), {ridge} / m)", *["shrink[0] = 0"] * intercept] * penalised,
        *["random = np.random.RandomState({seed})"] * (method != "full"),
        loop,
        "predicted = X @ theta",
    ]
