"""The Python that gives a key's numbers from the sheet's CSV. Nothing that a user typed goes into it but numbers."""

from collections.abc import Sequence

from workbook.steps import Code
from workbook.writeups.data_keys import Source
from workbook.writeups.data_study import Fitted, Run, Study

_DESCENT = """\
m, theta = len(b), np.zeros(A.shape[1])
shrink = np.array({penalised}) * {ridge!r} / m
random = np.random.RandomState({seed})
"""
_BATCHES = """\
for epoch in range({epochs}):
    order = {order}
    for start in range(0, m, {size}):
        i = order[start : start + {size}]
        gradient = (A[i] @ theta - b[i]) @ A[i] / len(i)
        theta -= {rate!r} * (gradient + shrink * theta)"""
_SAG = """\
cache, total = np.zeros(m), np.zeros(len(theta))
for epoch in range({epochs}):
    for i in random.randint(m, size=m):
        error = A[i] @ theta - b[i]
        total += (error - cache[i]) * A[i]
        cache[i] = error
        theta -= {rate!r} * (total / m + shrink * theta)"""


def code_for(source: Source, study: Study, fits: Sequence[Fitted]) -> Code:
    lines = [
        "import numpy as np",
        "from sklearn import linear_model, metrics",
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
    for fit in fits:
        lines += ["", *_columns(study, fit), *(_descent(fit, fit.run) if fit.run else _estimator(fit))]
        lines.append("mse = metrics.mean_squared_error(y, predicted)")
        if len(fits) == 1:
            lines += ["mae = metrics.mean_absolute_error(y, predicted)", "print(theta, mse, mse**0.5, mae)"]
        else:
            lines.append("print(theta, mse)")
    return Code("\n".join(lines))


def _columns(study: Study, fit: Fitted) -> list[str]:
    chosen = ":-1" if fit.features == study.features else str([study.features.index(f) for f in fit.features])
    lines = [f"A, X = train[:, {chosen}], test[:, {chosen}]"]
    if (degree := fit.model.degree) > 1:
        lines.append(f"powers = np.arange(1, {degree + 1})")
        lines.append("A, X = ((Z[:, :, None] ** powers).reshape(len(Z), -1) for Z in (A, X))")
    if fit.model.standardize:
        lines += ["scaler = StandardScaler().fit(A)", "A, X = scaler.transform(A), scaler.transform(X)"]
    return lines


def _estimator(fit: Fitted) -> list[str]:
    model = fit.model
    if model.lasso:
        name, options = "Lasso", [f"alpha={float(model.lasso)!r}", "tol=1e-12", "max_iter=10**7"]
    elif model.ridge or model.degree > 1:
        # LinearRegression drops small singular values, which a polynomial needs.
        name, options = "Ridge", [f"alpha={float(model.ridge)!r}", 'solver="svd"']
    else:
        name, options = "LinearRegression", []
    options += ["fit_intercept=False"] * (not model.intercept)
    return [
        f"model = linear_model.{name}({', '.join(options)})",
        "predicted = model.fit(A, b).predict(X)",
        f"theta = {'np.r_[model.intercept_, model.coef_]' if model.intercept else 'model.coef_'}",
    ]


def _descent(fit: Fitted, run: Run) -> list[str]:
    schedule, intercept = run.schedule, fit.model.intercept
    loop = (_DESCENT + (_SAG if schedule.method == "sag" else _BATCHES)).format(
        penalised=f"{'[0] + ' * intercept}[1] * {len(fit.terms)}",
        ridge=float(fit.model.ridge),
        seed=schedule.seed,
        epochs=run.epochs,
        order="np.arange(m)" if schedule.method == "full" else "random.permutation(m)",
        size=schedule.batch(len(fit.problem.rows)),
        rate=float(schedule.rate),
    )
    return [*["A, X = (np.c_[np.ones(len(Z)), Z] for Z in (A, X))"] * intercept, loop, "predicted = X @ theta"]
