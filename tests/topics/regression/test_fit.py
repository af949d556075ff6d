from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from workbook import limits, solve
from workbook.building.spec.entry import read_entry
from workbook.errors import InputError, VerificationError
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Code, Table
from workbook.frozen import replace
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.rounding import round_to
from workbook.topics.regression.dataset import Variable
from workbook.topics.regression.exact_fit import Problem, best_fit, confirm_optimal

CURVE = {"curve": "0.5x^2 + x + 2", "range": [-3, 3], "samples": 100, "noise": 1, "seed": 666}


def saved(folder, text):
    (folder / "table.csv").write_text(text, encoding="utf-8")
    return str(folder / "table.csv")


def floats(values):
    return [float(value) for value in values]


@pytest.mark.parametrize("seed", range(14))
def test_a_fit_agrees_with_scikit_learn(seed, tmp_path):
    random = np.random.RandomState(seed)
    table = (random.normal(size=(7 if seed > 11 else 30, 7)) @ random.normal(size=(7, 7)) + 1).round(3)
    path = saved(tmp_path, "a,b,c,d,e,f,y\n" + "\n".join(",".join(map(str, row)) for row in table))
    intercept, scaled = seed % 2 == 0, seed % 4 < 2
    penalty, model = [
        ({}, LinearRegression()),
        ({"ridge": 2}, Ridge(2)),
        ({"lasso": 0.2}, Lasso(0.2, tol=1e-13, max_iter=10**6)),
    ][min(seed // 4, 2)]
    train, test = train_test_split(table, test_size=0.25, random_state=seed)
    scaler = StandardScaler(with_mean=scaled, with_std=scaled).fit(train[:, :-1])
    model.set_params(fit_intercept=intercept).fit(scaler.transform(train[:, :-1]), train[:, -1])
    errors = model.predict(scaler.transform(test[:, :-1])) - test[:, -1]
    keys = {"intercept": intercept, "standardize": scaled, "test_size": 0.25, "split_seed": seed, **penalty}
    answers = solve("fit", data=path, figures=False, **keys).answers
    assert floats(answers["theta"]) == pytest.approx([*[model.intercept_] * intercept, *model.coef_], abs=1e-7)
    assert floats([answers["mse"], answers["mae"]]) == pytest.approx([np.mean(errors**2), np.mean(abs(errors))])


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"degree": 10},
        {"degree": 2, "data": {"curve": "x/10^7", "range": [0, 10**7]}},
        {"degree": 3, "lasso": 0.1, "standardize": True},
        {"degree": 2, "ridge": 3, "intercept": False},
        *(
            {"method": name, "epochs": 3, "ridge": 1, "standardize": True}
            for name in ("full", "sgd", "minibatch", "sag")
        ),
    ],
)
def test_the_keys_own_code_gives_its_numbers(keys, tmp_path, monkeypatch):
    solved = solve("fit", test_size=0.2, figures=False, **{"data": CURVE} | keys)
    [file] = solved.exercise.solution.data_files(worked=False)
    [code] = [block for block in solved.exercise.solution.remarks if isinstance(block, Code)]
    (tmp_path / file.name).write_bytes(file.content)
    monkeypatch.chdir(tmp_path)
    exec(code.text, names := {})
    assert floats(solved.answers["theta"]) == pytest.approx(list(names["theta"]), abs=1e-7)
    assert floats([solved.answers["mse"], solved.answers["mae"]]) == pytest.approx([names["mse"], names["mae"]])


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("a,b,y\n1,5,2\n2,5,3\n4,5,4", {"standardize": True}, "`b` has the same value"),
        ("a,b,y\n1,5,2\n2,6,3", {}, "3 weights cannot be found from 2 samples"),
        ("a,b,y\n1,2,2\n2,4,3\n4,8,4", {}, "`b` is a multiple of `a`"),
        ("a,b,y\n1,1,2\n2,2,3\n4,4,4", {"lasso": 0.1}, "dependent"),
        ("a,y\n1,2\n2,3\n4,4", {"method": "sgd", "rate": 5}, "diverges"),
        ("a,y\n1,2\n2,3\n4,4", {"features": ["y"]}, "both the target and a feature"),
    ],
)
def test_a_fit_that_cannot_be_made_is_explained(text, keys, message, tmp_path):
    with pytest.raises(InputError, match=message):
        solve("fit", data=saved(tmp_path, text), **keys)


def descended_in_fractions(rows, method, rate, epochs, ridge):
    """Each method as the question words it, with batches of 2 and the seed 0."""
    random, count = np.random.RandomState(0), len(rows)
    design, targets = np.array([[Fraction(1), Fraction(x)] for x, _ in rows]), np.array([Fraction(y) for _, y in rows])
    theta, stored = design[0] * 0, design * 0
    for _ in range(epochs):
        order = random.randint(count, size=count) if method == "sag" else random.permutation(count)
        size = {"full": count, "minibatch": 2}.get(method, 1)
        for batch in (order[start : start + size] for start in range(0, count, size)):
            stored[batch] = design[batch] * (design[batch] @ theta - targets[batch])[:, None]
            used = stored if method == "sag" else stored[batch]
            theta = theta - rate * (used.sum(axis=0) / len(used) + Fraction(ridge, count) * theta * [0, 1])
    return theta, design @ theta - targets


def numbers_printed(solved):
    return {
        to_calculator(chain.lead): Fraction(to_calculator(chain.sides[-1]))
        for chain in solved.exercise.solution.chains()
        if to_calculator(chain.lead) in ("theta_0", "theta_1", "SSE")
    }


@pytest.mark.parametrize("method", ["full", "sgd", "minibatch", "sag"])
@pytest.mark.parametrize(("decimals", "ridge"), [(2, 0), (4, 3), (15, 1)])
def test_a_descents_printed_digits_are_true_where_floats_have_too_few(method, decimals, ridge, tmp_path):
    rows = [("1.1", "208500.3"), ("2.3", "181500.7"), ("0.7", "523500"), ("3.9", "140000"), ("1.7", "250000.9")]
    path = saved(tmp_path, "x,y\n" + "\n".join(map(",".join, rows)))
    keys = {"method": method, "rate": 0.05, "epochs": 20, "batch_size": 2, "ridge": ridge, "decimals": decimals}
    theta, errors = descended_in_fractions(rows, method, Fraction(1, 20), 20, ridge)
    true = {"theta_0": theta[0], "theta_1": theta[1], "SSE": errors @ errors}
    printed = numbers_printed(solve("fit", data=path, figures=False, **keys))
    assert printed == {name: round_to(value, decimals) for name, value in true.items()}


def test_a_descent_that_lands_on_a_tie_rounds_away_from_zero(tmp_path):
    # One step gives the intercept 0.1 × 1.15 = 0.115, whose float is a little less.
    path = saved(tmp_path, "x,y\n1,1.15\n2,1.15\n4,1.15")
    solved = solve("fit", data=path, method="full", rate=0.1, epochs=1, decimals=2, figures=False)
    assert numbers_printed(solved)["theta_0"] == Fraction("0.12")


def test_a_descent_is_never_said_to_reach_the_optimum_exactly(tmp_path):
    keys = {"method": "full", "rate": 0.2, "epochs": 3000, "intercept": False, "figures": False}
    solved = solve("fit", data=saved(tmp_path, "x,y\n1,2\n2,4"), **keys)
    assert {part.statement.links[-1].relation for part in solved.exercise.solution.parts} == {"≈"}


def test_a_descent_too_long_to_confirm_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "FIT_DESCENT_ENTRIES", 30_000)
    with pytest.raises(InputError, match="in doubt"):
        solve("fit", data=CURVE, method="sgd", decimals=15)


def test_a_difference_too_small_to_print_is_no_sign_of_overfitting():
    models = [{"degree": 10, "standardize": True, "ridge": ridge} for ridge in (1, 1.000001)]
    assert "overfitting" not in str(solve("model-comparison", data=CURVE, models=models, test_size=0.9, figures=False))


def test_weights_that_are_not_optimal_are_refused():
    x, y = Variable("x", [1, 2, 3], 0), Variable("y", [2, 4, 7], 0)
    problem = Problem([x], y, range(3), True, False, Fraction(0), Fraction(0))
    line, scaling, _ = best_fit(problem)
    with pytest.raises(VerificationError):
        confirm_optimal(problem, replace(line, offset=line.offset - 2, slopes=(line.slopes[0] + 1,)), scaling)


def test_a_heading_is_no_formula_in_the_sheets_file(tmp_path):
    solved = solve("fit", data=saved(tmp_path, "=a,@y\n1,-0.5\n2,10\n4,0"), figures=False)
    [file] = solved.exercise.solution.data_files(worked=False)
    assert file.content.decode("utf-8-sig") == "_=a,_@y\n1,-0.5\n2,10\n4,0\n"


def test_a_path_starts_from_the_given_folder(tmp_path):
    assert read_entry({"kind": "fit", "data": "a.csv"}, Settings(), "", tmp_path).asked.data == tmp_path / "a.csv"


@pytest.mark.parametrize("kind", ["fit", "model-comparison"])
def test_a_draw_pastes_back(kind):
    drawn = solve(kind, seed=3, lang="zh", figures=False)
    assert solve(kind, figures=False, **drawn.given).answers == drawn.answers


def test_the_polynomial_study_has_scikit_learns_converged_errors():
    models = [{"degree": 1}, {"degree": 2}, {"degree": 10}, {"degree": 10, "ridge": 0.1}, {"degree": 10, "lasso": 0.1}]
    answers = solve("model-comparison", data=CURVE, models=models, figures=False).answers
    assert floats(answers["mse"]) == pytest.approx([3.0750025766, 1.0987392142, 1.0508466764, 1.0515567511, 1.1457116])
    assert answers["zeros"] == [0, 0, 0, 0, 3]


@pytest.mark.parametrize(
    ("models", "blocks"),
    [
        ([{"degree": 1}, {"degree": 10}, {"degree": 4, "standardize": True, "lasso": 0.1}], 1),
        ([{"degree": 2}, {"degree": 2}], 1),
        ([{"method": "sgd", "epochs": 2}, {"method": "sgd", "ridge": 2, "epochs": 3}, {"intercept": False}], 2),
    ],
)
def test_the_code_loops_over_like_models_and_prints_each_error(models, blocks, tmp_path, monkeypatch):
    solved = solve("model-comparison", data=CURVE, models=models, test_size=0.3, figures=False)
    [file] = solved.exercise.solution.data_files(worked=False)
    (tmp_path / file.name).write_bytes(file.content)
    monkeypatch.chdir(tmp_path)
    code, printed = solved.exercise.solution.remarks[-1].text, []
    exec(code, {"print": lambda _theta, mse: printed.append(mse)})
    assert printed == pytest.approx(floats(solved.answers["mse"]))
    assert code.count("print") == blocks


FLATS = {
    "curve": "600 + 12x_1 - 30x_3",
    "columns": [{"name": name, "range": [1, 90]} for name in ("area", "door", "distance")],
    "target": "rent",
    "places": 0,
    "noise": 20,
}


def test_several_features_are_generated_as_documented():
    random = np.random.RandomState(0)
    x = np.transpose([random.uniform(1, 90, 100).round() for _ in range(3)])
    model = LinearRegression().fit(x, (600 + x @ [12, 0, -30] + random.normal(0, 20, 100)).round())
    solved = solve("fit", data=FLATS, figures=False)
    assert floats(solved.answers["theta"]) == pytest.approx([model.intercept_, *model.coef_])
    assert solve("fit", figures=False, **solved.given).answers == solved.answers


@pytest.mark.parametrize(
    ("data", "message"),
    [({"curve": "x_4"}, "`columns`"), ({"target": "area"}, "same name"), ({"columns": [{"name": "a"}]}, "a range")],
)
def test_columns_that_do_not_suit_their_curve_are_explained(data, message):
    with pytest.raises(InputError, match=message):
        solve("fit", data=FLATS | data)


@pytest.mark.parametrize(
    "models",
    [
        [{"features": ["distance", "area"]}, {}],
        [{"degree": 2, "standardize": True}, {"features": ["area"]}],
        [{"method": "sgd", "epochs": 2, "standardize": True}, {"method": "sgd", "epochs": 2, "ridge": 1}],
        [{"method": "sag", "epochs": 2, "intercept": False}, {"method": "sgd", "epochs": 1, "intercept": False}],
    ],
)
def test_the_code_makes_the_columns_of_several_features(models, tmp_path, monkeypatch):
    solved = solve("model-comparison", data=FLATS, models=models, test_size=0.3, figures=False)
    [file] = solved.exercise.solution.data_files(worked=False)
    (tmp_path / file.name).write_bytes(file.content)
    monkeypatch.chdir(tmp_path)
    printed = []
    exec(solved.exercise.solution.remarks[-1].text, {"print": lambda _theta, mse: printed.append(mse)})
    assert printed == pytest.approx(floats(solved.answers["mse"]))


@pytest.mark.parametrize("seed", range(5))
def test_by_default_degree_ten_overfits_and_both_penalties_help(seed):
    answers = solve("model-comparison", seed=seed, figures=False).answers
    _, square, flexible, ridge, lasso = floats(answers["mse"])
    assert flexible > max(square, ridge, lasso)
    assert answers["overfits"] == 3


def test_a_model_that_only_underfits_is_not_said_to_overfit():
    keys = {"data": CURVE, "models": [{"degree": 1}, {"degree": 2}], "ask_overfit": True, "figures": False}
    assert solve("model-comparison", test_size=0.3, **keys).answers["overfits"] == 0
    with pytest.raises(InputError, match="held out"):
        solve("model-comparison", **keys)


def test_a_question_has_its_model_and_objective_as_formulas():
    text = solve("fit", data=CURVE, degree=2, ridge=3, figures=False).render("md")
    assert r"\hat{y} = \theta_0 + \theta_1 x + \theta_2 x^2" in text
    assert r"+ 3 \sum_{k=1}^{2} \theta_k^2" in text


def test_a_key_says_nothing_of_what_the_models_lack():
    compared = str(solve("model-comparison", data=CURVE, models=[{"degree": 2}, {"degree": 2, "ridge": 1}]))
    assert not [word for word in ("Lasso", "zero weights", "dash", "alpha=0.0", "several") if word in compared]
    fitted = str(solve("fit", data=CURVE, method="minibatch", standardize=True))
    assert not [word for word in ("shrink", "diverge", "sample of", "test rows") if word in fitted]
    assert fitted.index("digits") < fitted.index("import numpy")


@pytest.mark.parametrize("kind", ["fit", "model-comparison"])
@pytest.mark.parametrize("degree", [2, 7])
def test_the_tables_weights_rebuild_a_model_of_years(kind, degree, tmp_path):
    years, sales = np.arange(2000, 2020), np.random.RandomState(1).randint(10, 60, 20)
    data = saved(tmp_path, "year,sales\n" + "".join(f"{x},{y}\n" for x, y in zip(years, sales, strict=True)))
    keys = {"degree": degree} if kind == "fit" else {"models": [{"degree": degree}]}
    steps = solve(kind, data=data, figures=False, **keys).exercise.solution.steps
    table = next(block for block in steps if isinstance(block, Table))
    weights = [Fraction(to_calculator(row[-1].sides[-1]).replace("*10^", "e")) for row in table.rows]
    rebuilt = [sum(weight * int(year) ** power for power, weight in enumerate(weights)) for year in years]
    assert floats(rebuilt) == pytest.approx(np.polynomial.Polynomial.fit(years, sales, degree)(years), abs=0.4)
