"""The Python that gives a key's numbers from the sheet's CSV. Nothing that a user typed goes into it but numbers."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from textwrap import indent

from workbook.exercise.steps import Code
from workbook.topics.regression.data_keys import Model, Source
from workbook.topics.regression.data_study import Descended, Fitted, Study

_IMPORTS = {
    "compose": ("make_column_transformer",),
    "linear_model": ("Lasso", "LinearRegression", "Ridge", "SGDRegressor"),
    "metrics": ("mean_absolute_error", "mean_squared_error"),
    "model_selection": ("train_test_split",),
    "pipeline": ("make_pipeline",),
    "preprocessing": ("PolynomialFeatures", "StandardScaler"),
}
_ON_ONE_LINE = 50
_POWERS = "PolynomialFeatures({degree}, include_bias=False)"
_SGD = """\
model = SGDRegressor({options}, shuffle=False,
                     learning_rate="constant", eta0={{rate}})
for epoch in range({{epochs}}):
    order = random.permutation(m)
    model.partial_fit({X}_train[order], y_train[order])"""
_FULL = """\
for epoch in range({{epochs}}):
    gradient = Z_train.T @ (Z_train @ theta - y_train) / m
    theta -= {{rate}} * {step}"""
_MINIBATCH = """\
for epoch in range({{epochs}}):
    order = random.permutation(m)
    for start in range(0, m, {{size}}):
        batch = order[start : start + {{size}}]
        errors = Z_train[batch] @ theta - y_train[batch]
        gradient = Z_train[batch].T @ errors / len(batch)
        theta -= {{rate}} * {step}"""
_SAG = """\
stored, gradient = np.zeros(m), np.zeros(len(theta))
for epoch in range({{epochs}}):
    for j in random.randint(m, size=m):
        error = Z_train[j] @ theta - y_train[j]
        gradient += (error - stored[j]) * Z_train[j] / m
        stored[j] = error
        theta -= {{rate}} * {step}"""


def code_for(source: Source, study: Study, fits: Sequence[Fitted]) -> Code:
    lines = [
        f'data = np.loadtxt("{study.file_name}", delimiter=",",',
        '                  skiprows=1, ndmin=2, encoding="utf-8-sig")',
        "X, y = data[:, :-1], data[:, -1]",
    ]
    if source.test_size:
        size = int(source.test_size) if source.test_size >= 1 else float(source.test_size)
        lines.append("X_train, X_test, y_train, y_test = train_test_split(")
        lines.append(f"    X, y, test_size={size}, random_state={source.split_seed})")
    else:
        lines.append("X_train, X_test, y_train, y_test = X, X, y, y")
    report = ["mse = mean_squared_error(y_test, y_pred)"]
    if len(fits) == 1:
        report += ["mae = mean_absolute_error(y_test, y_pred)", "print(theta, mse, mse**0.5, mae)"]
    else:
        report.append("print(theta, mse)")
    for _, neighbours in groupby(fits, key=lambda fit: (fit.model.method, fit.model.intercept)):
        alike = list(neighbours)
        run, steps = alike[0].run, _preparation(study, alike)
        body = [*(_descent(alike, run, steps) if run else _fitting(alike[0].model, steps)), *report]
        lines += ["", _for_each("\n".join(body), [_settings(study, fit) for fit in alike])]
    text = "\n".join(lines)
    used = {module: [name for name in names if f"{name}(" in text] for module, names in _IMPORTS.items()}
    imports = (f"from sklearn.{module} import {', '.join(names)}" for module, names in used.items() if names)
    return Code("\n".join(["import numpy as np", *imports, "", text]))


def _for_each(body: str, models: Sequence[Mapping[str, str]]) -> str:
    """Writes in the settings that the models share, and loops over the others."""
    first = models[0]
    if len(models) == 1:
        return body.format_map(first)
    used = [name for name in first if f"{{{name}}}" in body]
    varied = [name for name in used if any(model[name] != first[name] for model in models)] or used[-1:]
    rows = [", ".join(model[name] for name in varied) for model in models]
    listed = ", ".join(rows := [f"({row})" for row in rows] if varied[1:] else rows)
    if len(listed) > _ON_ONE_LINE:
        listed = "\n" + "".join(f"    {row},\n" for row in rows)
    body = body.format_map({**first, **{name: name for name in varied}})
    return f"for {', '.join(varied)} in [{listed}]:\n{indent(body, '    ')}"


def _settings(study: Study, fit: Fitted) -> dict[str, str]:
    model = fit.model
    settings = {
        "features": str([study.features.index(feature) for feature in fit.features]),
        "degree": str(model.degree),
        "scaler": "StandardScaler()" if model.standardize else '"passthrough"',
    }
    if not (run := fit.run):
        return settings | {"regressor": _regressor(model)}
    return settings | {
        "ridge": f"{float(model.ridge)!r}",
        "seed": str(run.schedule.seed),
        "epochs": str(run.epochs),
        "size": str(run.schedule.batch(len(fit.problem.rows))),
        "rate": f"{float(run.schedule.rate)!r}",
    }


def _preparation(study: Study, fits: Sequence[Fitted]) -> list[str]:
    """Returns the steps of a pipeline that make the models' columns."""
    steps = []
    if any(fit.model.degree > 1 for fit in fits):
        # On several features at once, PolynomialFeatures would add their products.
        each = f"make_column_transformer(*[\n        ({_POWERS}, [k])\n        for k in {{features}}])"
        steps.append(each if study.features[1:] else _POWERS)
    elif any(fit.features != study.features for fit in fits):
        steps.append('make_column_transformer(("passthrough", {features}))')
    return steps + ["{scaler}"] * any(fit.model.standardize for fit in fits)


def _pipeline(steps: Sequence[str]) -> str:
    if len(steps) == 1:
        return steps[0]
    return "make_pipeline(\n    " + ",\n    ".join(steps) + ")"


def _regressor(model: Model) -> str:
    if model.lasso:
        name, options = "Lasso", [f"alpha={float(model.lasso)!r}", "tol=1e-12", "max_iter=10**7"]
    elif model.ridge:
        name, options = "Ridge", [f"alpha={float(model.ridge)!r}", 'solver="svd"']
    else:
        # From scikit-learn 1.9 its default drops small singular values, which powers or unequal units bring.
        name, options = "LinearRegression", ["tol=0"]
    options += ["fit_intercept=False"] * (not model.intercept)
    return f"{name}({', '.join(options)})"


def _weights(model: Model, owner: str) -> str:
    return f"theta = np.r_[{owner}.intercept_, {owner}.coef_]" if model.intercept else f"theta = {owner}.coef_"


def _fitting(model: Model, steps: Sequence[str]) -> list[str]:
    return [
        f"model = {_pipeline([*steps, '{regressor}'])}",
        "y_pred = model.fit(X_train, y_train).predict(X_test)",
        _weights(model, "model[-1]" if steps else "model"),
    ]


def _descent(fits: Sequence[Fitted], run: Descended, steps: Sequence[str]) -> list[str]:
    method, model, penalised = run.schedule.method, fits[0].model, any(fit.model.ridge for fit in fits)
    lines, x = ["m = len(y_train)", *["random = np.random.RandomState({seed})"] * (method != "full")], "X"
    if steps:
        # A pipeline, unlike the word "passthrough", can always transform.
        lines.append(f"columns = {_pipeline(steps) if steps[1:] else f'make_pipeline({steps[0]})'}.fit(X_train)")
        lines.append("Z_train, Z_test = columns.transform(X_train), columns.transform(X_test)")
        x = "Z"
    if method == "sgd":
        options = [
            "alpha={ridge} / m" if penalised else "penalty=None",
            *["fit_intercept=False"] * (not model.intercept),
        ]
        loop = _SGD.format(options=", ".join(options), X=x)
        return [*lines, loop, f"y_pred = model.predict({x}_test)", _weights(model, "model")]
    if model.intercept:
        lines.append(f"Z_train, Z_test = (np.c_[np.ones(len(Z)), Z] for Z in ({x}_train, {x}_test))")
    elif not steps:
        lines.append("Z_train, Z_test = X_train, X_test")
    loop = {"full": _FULL, "minibatch": _MINIBATCH, "sag": _SAG}[method]
    return [
        *lines,
        "theta = np.zeros(Z_train.shape[1])",
        *["shrink = np.full(len(theta), {ridge} / m)", *["shrink[0] = 0"] * model.intercept] * penalised,
        loop.format(step="(gradient + shrink * theta)" if penalised else "gradient"),
        "y_pred = Z_test @ theta",
    ]
