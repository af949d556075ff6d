"""Breaks each operation and function of the judge, and of `compute`, and requires a build to stop."""

import importlib
import inspect
import json
import pkgutil
import sys
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

import pytest
from click.testing import CliRunner

import workbook
from workbook.cli import main
from workbook.errors import VerificationError
from workbook.exercise.steps import Chain, Link
from workbook.exercise.verify import verify_sides
from workbook.maths import arithmetic, array_functions, compute, matrix_arithmetic, rounding, values
from workbook.maths.expr import Call, Derivative, Emphasis, Gradient, Group, Limit, Name, Series, as_expr, call
from workbook.maths.judge import arrays, by_entry, evaluator, functions, scalars
from workbook.maths.notation.parser import parse
from workbook.maths.notation.vocabulary import FROM_ONE, FUNCTIONS, WORD_FUNCTIONS
from workbook.maths.scope import Function, Scope
from workbook.maths.values import Array

VALUES = "{ p = 0.7, q = 1.9, n = 5, u = [1, 2, 3], v = [4, -1, 2], A = [[2, 1], [7, 5]] }"
ARGUMENTS = {"root": "q, 3", "log": "q, 3", "binom": "n, 2", "factorial": "n", "det": "A", "norm": "u", "diag": "p, q"}
ARGUMENTS |= {"max": "p, q", "min": "p, q", **dict.fromkeys(FROM_ONE, "q")}
ARGUMENTS |= {"tr": "A", "round": "q/p, 1", **dict.fromkeys(["sum", "mean", "argmax", "argmin", "softmax"], "v")}
# Only an instructor's formulas have these, and they are written out before `compute` sees them.
WRITTEN_OUT = {"median": "v", "variance": "v", "std": "v, 1", "row": "A, 1", "col": "A, 2"}


def custom(*formulas):
    return f'kind = "custom"\nprompt = "Find it."\nvalues = {VALUES}\nformulas = {json.dumps(formulas)}'


def slope_of(name):
    return custom(f"f(x) = {name}(x)", f"r = f'({ARGUMENTS.get(name, 'p')})")


FORMULAS = [
    "p + q",
    "sqrt(q) - sqrt(p)",
    "p q",
    "p/q",
    "p^3",
    "-(p + q)",
    "(p, q)",
    "A A",
    "A^T",
    "A^(-1)",
    "u × v",
    "abs(u)",
    "u ⊙ v",
    "sum(u v) + max(abs(v - 1)/u^2)",
    "binom(q, 2)",
]
EXERCISES = [
    *(custom(f"r = {formula}") for formula in FORMULAS),
    *(custom(f"r = {name}({ARGUMENTS.get(name, 'p')})") for name in sorted(FUNCTIONS)),
    *(custom(f"r = {name}({arguments})") for name, arguments in WRITTEN_OUT.items()),
    *(slope_of(name) for name in functions._SLOPES if name not in ("sign", "relu", "sigmoid")),
    custom("f(x, y) = x y^2", "r = ∇f(p, q)"),
    'kind = "first-principles"\nf = "x^2"',
    custom("r = [[p, 1], [2, q]]"),
    'kind = "matrix-law"\nleft = "(A B) C"\nright = "A (B C)"',
]

# No exercise prints what these give, so each is put to verification as a line of its own.
x, f = Name("x"), Name("f")
NUMBERS = {Name("p"): Fraction(7, 10), Name("q"): Fraction(19, 10)}
ARRAYS = {Name("v"): values.vector([4, -1, 2]), Name("A"): values.matrix([[2, 1], [7, 5]])}
SCOPE = Scope({x: 2, **NUMBERS, **ARRAYS, f: Function((x,), x**3)})
LINES = [
    Emphasis(x),
    Group(x),
    call("exp", x),
    f(3),
    Derivative(x**3, x),
    *(
        Call(name, parse(f"f({ARGUMENTS.get(name, 'p')})").arguments)
        for name in WORD_FUNCTIONS
        if name not in WRITTEN_OUT
    ),
    call("tanh", Name("A")),
    *(Derivative(call(name, x), x) for name in ("sign", "relu", "sigmoid")),
    Gradient(f(3)),
    Series(x**2, x, as_expr(1), as_expr(3)),
    Limit(call("sin", x) / x, x, as_expr(0)),
]

# These make no new number: they test, compare or take apart one that they are given.
NOT_OPERATIONS = {"parts", "plain", "top_level", "whole", "is_real", "bits", "round_alike", "is_scalar", "aligned"}
NOT_OPERATIONS |= {"as_fraction", "size_order", "close", "affordable"}


def wrong(value):
    if isinstance(value, Array):
        return Array(tuple(tuple(map(wrong, row)) for row in value.rows), value.flat)
    if isinstance(value, scalars.Dual):
        return scalars.Dual(value.level, wrong(value.value), value.slope)
    if callable(value):
        return lambda *arguments: wrong(value(*arguments))
    return value + 1 if type(value) is int else (9 * value + 1) / 8


def operations_of(*modules):
    return {
        f"{module.__name__.removeprefix('workbook.maths.')}.{name}": Target(vars(module), name)
        for module in modules
        for name, function in vars(module).items()
        if inspect.isfunction(function) and function.__module__ == module.__name__
        if not name.startswith("_") and name not in NOT_OPERATIONS
    }


def entries_of(label, table):
    return {f"{label}.{getattr(key, '__name__', key)}": Target(table, key) for key in table}


class Target(NamedTuple):
    """A function in a table or a module. With `only`, it is the judge's rule for calls of that standard function."""

    table: dict
    key: object
    only: str = ""


CALLED = sorted({*FUNCTIONS, *WORD_FUNCTIONS} - {"cbrt"})
TARGETS = {
    **operations_of(scalars, arrays, functions),
    **entries_of("judge.rule", evaluator._RULES),
    **entries_of("judge.by-entry", by_entry.RULES),
    **entries_of("judge.slope", functions._SLOPES),
    # The parser writes cbrt as a root.
    **{f"judge.function.{name}": Target(evaluator._RULES, Call, name) for name in CALLED},
    **{f"judge.function.{name}": Target(by_entry.RULES, Call, name) for name in WRITTEN_OUT},
    **operations_of(arithmetic, matrix_arithmetic, array_functions),
    **entries_of("compute.array", array_functions.FUNCTIONS),
    **entries_of("compute.rule", compute._RULES),
    **entries_of("compute.function", arithmetic.FUNCTIONS),
    "values.as_fraction": Target(vars(values), "as_fraction"),
    "values.as_real": Target(vars(values), "as_real"),
    "rounding": Target(vars(rounding), "_units"),
}


@contextmanager
def changed(changes):
    """Passes each target's results through a change, under every name that the target has been imported by."""
    modules = [vars(module) for name, module in sys.modules.items() if name.startswith("workbook.")]
    with pytest.MonkeyPatch.context() as patch:
        for (table, key, only), change in changes:
            original = table[key]

            def stand_in(*arguments, original=original, only=only, change=change, **options):
                result = original(*arguments, **options)
                return change(result) if not only or arguments[1].function == only else result

            for holder in [table, *(module for module in modules if module.get(key) is original)]:
                patch.setitem(holder, key, stand_in)
        forget(modules)
        try:
            yield
        finally:
            forget(modules)


def forget(modules):
    """Empties the bounded caches, which hold compiled formulas, values and confirmed lines."""
    for module in modules:
        for item in module.values():
            if type(item) is type(compute._compile) and item.cache_info().maxsize:
                item.cache_clear()


def status_of(case, folder):
    """Builds an exercise, or verifies a line. The folder is left with the spec alone unless that succeeds."""
    if not isinstance(case, str):
        result = rounding.write_each(compute.compute(case, SCOPE.meanings), lambda one: rounding.write_rounded(one, 4))
        try:
            verify_sides(Chain(case, (Link("≈", result),), SCOPE), (case, result))
        except VerificationError as error:
            return error.status
        return 0
    (folder / "spec.toml").write_text(f"seed = 1\n[[exercise]]\n{case}\n", encoding="utf-8")
    command = ["build", str(folder / "spec.toml"), "-o", str(folder / "out"), "--format", "md", "--jobs", "1"]
    return CliRunner().invoke(main, command, catch_exceptions=False).exit_code


@pytest.fixture(scope="module")
def first_users(tmp_path_factory):
    """Runs every case unbroken, and returns the first that uses each target."""
    users, used = {}, set()

    def noting(name):
        def note(result):
            used.add(name)
            return result

        return note

    # A module that is first imported while a stand-in is in place would keep it.
    for module in pkgutil.walk_packages(workbook.__path__, "workbook."):
        if module.name != "workbook.__main__":
            importlib.import_module(module.name)
    with changed([(target, noting(name)) for name, target in TARGETS.items()]):
        for case in [*EXERCISES, *LINES]:
            used.clear()
            assert status_of(case, tmp_path_factory.mktemp("sound")) == 0, case
            users = dict.fromkeys(used, case) | users
    return users


@pytest.mark.parametrize("name", TARGETS)
def test_a_broken_operation_stops_the_build(name, first_users, tmp_path):
    assert name in first_users, "Add an exercise that uses it."
    with changed([(TARGETS[name], wrong)]):
        assert status_of(first_users[name], tmp_path) == 3, first_users[name]
    assert {path.name for path in tmp_path.iterdir()} <= {"spec.toml"}


@pytest.mark.parametrize(
    ("table", "power"), [(functions._COMPOSED, functions.power), (arithmetic.FUNCTIONS, arithmetic.power)]
)
def test_a_cube_root_does_not_pass_for_the_square_root_of_14(table, power, first_users, tmp_path):
    exercise = custom("r = sqrt(14)")
    with changed([(Target(table, "sqrt"), lambda _: power(14, Fraction(1, 3)))]):
        assert status_of(exercise, tmp_path) == 3
    assert not (tmp_path / "out").exists()
    assert status_of(exercise, tmp_path) == 0
    assert any("3.7417" in path.read_text(encoding="utf-8") for path in (tmp_path / "out").rglob("*.md"))
