from fractions import Fraction
from random import Random

import numpy
import pytest

from workbook import check, solve
from workbook.errors import InputError
from workbook.exercise.settings import Settings
from workbook.marking.verdicts import mark_exercise
from workbook.topics import find_kind

PLAIN = Settings(figures=False)
EIGEN, SYSTEM = find_kind("eigen"), find_kind("linear-system")


def worked(kind, keys, seed=0):
    given = kind.complete(kind.read(keys), Random(seed))
    return given, kind.solve(given, PLAIN).answers


def floats(rows):
    return numpy.array(rows, dtype=float)


def marks(question, *cells):
    return mark_exercise(question, list(cells), [""] * len(cells))


def assert_eigenpairs(given, answers):
    a, values, vectors = floats(given.matrix), floats(answers["values"]), floats(answers["vectors"]).T
    assert numpy.allclose(numpy.poly(values), numpy.poly(a)) and list(values) == sorted(values, reverse=True)
    assert numpy.allclose(a @ vectors, vectors * values) and numpy.abs(vectors).max(axis=0).min() > 1e-6


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("solutions", ["one", "none", "many"])
def test_drawn_systems_agree_with_numpy(solutions, size, seed):
    given, answers = worked(SYSTEM, {"size": size, "solutions": solutions}, seed)
    a, b = floats(given.matrix), floats(given.right)
    if solutions == "one":
        assert numpy.allclose(floats(answers["solution"]), numpy.linalg.solve(a, b))
    else:
        ranks = [numpy.linalg.matrix_rank(one) for one in (a, numpy.column_stack([a, b]))]
        assert answers["solution"] == solutions and ranks == [size - 1, size - (solutions == "many")]


@pytest.mark.parametrize(
    ("matrix", "right", "solution"),
    [
        ([[0, 2, 1], [1, -2, -3], [-1, 1, 2]], [-8, 0, 3], [-4, -5, 2]),
        ([[1, 1], [1, -1], [3, 1]], [1, 0, 2], [Fraction(1, 2), Fraction(1, 2)]),
        ([[1, 1], [1, -1], [2, 1]], [2, 0, 4], "none"),
        ([[1, 2, 3], [2, 4, 7]], [1, 2], "many"),
        ([[0, 0], [0, 0]], [0, 0], "many"),
        ([[0, 0], [0, 0]], [0, 1], "none"),
    ],
)
def test_a_given_system(matrix, right, solution):
    assert solve("linear-system", matrix=matrix, right=right).answers["solution"] == solution


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("size", [2, 3])
def test_drawn_eigenpairs_agree_with_numpy(size, seed):
    assert_eigenpairs(*worked(EIGEN, {"size": size}, seed))


def test_a_matrix_is_refused_only_if_numpy_finds_complex_eigenvalues_or_no_whole_one():
    random, count = Random(0), 0
    for _ in range(120):
        rows = [random.choices(range(-2, 3), k=3) for _ in range(3)]
        roots = numpy.linalg.eigvals(floats(rows))
        if numpy.abs(roots.imag).max() > 1e-3 or numpy.abs(roots - roots.real.round()).min() > 1e-3:
            with pytest.raises(InputError, match=r"complex|is rational"):
                EIGEN.read({"matrix": rows})
        else:
            assert_eigenpairs(*worked(EIGEN, {"matrix": rows}))
            count += 1
    assert count > 20


@pytest.mark.parametrize(
    ("matrix", "rank", "remark"),
    [
        ([[2, 1], [0, 2]], 1, "cannot be diagonalised"),
        ([[2, 0], [0, 2]], 2, "has independent eigenvectors"),
        ([[2, 1, 1], [1, 2, 1], [1, 1, 2]], 3, "has independent eigenvectors"),
        ([[2, 1, 0], [0, 2, 0], [0, 0, 2]], 2, "cannot be diagonalised"),
        ([[2, -1, 0], [-1, 2, -1], [0, -1, 2]], 3, "cross product"),
        ([[1, 1], [1, 0]], 2, "decimal places"),
    ],
)
def test_repeated_and_irrational_eigenvalues_are_worked(matrix, rank, remark):
    solution = solve("eigen", matrix=matrix)
    assert_eigenpairs(EIGEN.read({"matrix": matrix}), solution.answers)
    assert numpy.linalg.matrix_rank(floats(solution.answers["vectors"])) == rank
    assert remark in " ".join(str(solution).split())


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        (EIGEN, {"matrix": [[0, -1], [1, 0]]}, "complex"),
        (EIGEN, {"matrix": [[1, 2, 3], [4, 5, 6]]}, "square"),
        (SYSTEM, {"matrix": [[1, 2], [3, 4]], "right": [1, 2, 3]}, "`right` has 3"),
        (SYSTEM, {"matrix": [[1, 2], [3, 4]], "right": [1, 2], "solutions": "none"}, "this system has one"),
    ],
)
def test_a_refusal_names_its_cause(kind, keys, cause):
    with pytest.raises(InputError, match=cause):
        kind.read(keys)


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        ("(2, 1)", "right"),
        ("(-6, -3)", "right"),
        ("[1; 1/2]", "right"),
        ("(2, 1)^T", "right"),
        ("(0.8944, 0.4472)", "right"),
        ("(2/sqrt(5), 1/sqrt(5))", "right"),
        ("(1/√5)(2, 1)^T", "right"),
        ("(1, 3)/sqrt(10)", "wrong"),
        ("k(2, 1)", "unreadable"),
        ("(2t, t)", "unreadable"),
        ("(0, 0)", "wrong"),
        ("(2, 5)", "wrong"),
        ("(0.0001, 0.0001)", "wrong"),
        ("(2, 1, 0)", "wrong"),
    ],
)
def test_any_multiple_of_an_eigenvector_is_right(cell, verdict, question_of):
    question = question_of('kind = "eigen", matrix = [[4, 2], [1, 3]]')
    assert marks(question, "5, 2", cell, "1, -1")[1].verdict == verdict


# The eigenvalues are 4, 1 and 1. The eigenvectors for 1 are those whose entries add up to 0.
PLANE = "[[2, 1, 1], [1, 2, 1], [1, 1, 2]]"


@pytest.mark.parametrize(
    ("matrix", "cells", "verdicts"),
    [
        (PLANE, "4, 1, 1 | 1, 1, 1 | 0, 1, -1 | 2, -1, -1", "right right right right"),
        (PLANE, "4, 1, 1 | 1, 1, 1 | (-1, 0, 1) | (-1, 1, 0)", "right right right right"),
        (PLANE, "4, 1, 1 | 1, 1, 1 | (1, -1, 0)/sqrt(2) | 0.4082, 0.4082, -0.8165", "right right right right"),
        (PLANE, "4, 1, 1 | 1, 1, 1 | (-1, 0, 1) | (-1, 0, 1)", "right right right wrong"),
        (PLANE, "4, 1, 1 | 1, 1, 1 | 1, 1, -2 | 0.4082, 0.4082, -0.8165", "right right right wrong"),
        (PLANE, "4, 1, 1 | 1, -1, 0 | 1, 1, 1 | 1, -1, 0", "right wrong wrong right"),
        (PLANE, "4, 1, 1 | 1, 1, 1 | 0, 0, 0 | 100000, 1, -100000", "right right wrong wrong"),
        (PLANE, "1, 1, 4 | 0, 1, -1 | 2, -1, -1 | 1, 1, 1", "partial carried right carried"),
        ("[[3, 0], [0, 3]]", "3, 3 | 1, 2 | 5, 1", "right right right"),
        ("[[3, 0], [0, 3]]", "3, 3 | 1, 2 | 2, 4", "right right wrong"),
        ("[[3, 1], [0, 3]]", "3, 3 | 1, 0 | 2, 0", "right right right"),
        ("[[2, 1, 0], [0, 2, 0], [0, 0, 2]]", "2, 2, 2 | 1, 0, 1 | 1, 0, 2 | 1, 0, 1", "right right right right"),
        ("[[2, 1, 0], [0, 2, 0], [0, 0, 2]]", "2, 2, 2 | 1, 0, 1 | 2, 0, 2 | 0, 1, 0", "right right wrong wrong"),
        ("[[2, 0, 0], [0, 2, 0], [0, 0, 2]]", "2, 2, 2 | 1, 1, 0 | 0, 1, 1 | 1, 2, 1", "right right right wrong"),
    ],
)
def test_a_repeated_eigenvalue_takes_any_independent_eigenvectors(matrix, cells, verdicts, question_of):
    marked = marks(question_of(f'kind = "eigen", matrix = {matrix}'), *cells.split(" | "))
    assert [one.verdict for one in marked] == verdicts.split()


@pytest.mark.parametrize(
    ("vectors", "is_right"),
    [
        ("[0, 1, -1], [2, -1, -1]", True),
        ("[0.707, -0.707, 0], [0.408, 0.408, -0.816]", True),
        ("[0, 1, -1], [2, 1, 1]", False),
    ],
)
def test_a_book_may_print_any_basis_for_a_repeated_eigenvalue(vectors, is_right, tmp_path):
    spec = tmp_path / "book.toml"
    spec.write_text(f'[[exercise]]\nkind = "eigen"\nmatrix = {PLANE}\nprinted.vectors = [[1, 1, 1], {vectors}]\n')
    assert (not check(spec).findings) == is_right


def test_an_eigenvector_follows_from_a_students_eigenvalue(question_of):
    question = question_of('kind = "eigen", matrix = [[4, 2], [1, 3]]')
    assert [one.verdict for one in marks(question, "6, 1", "1, 1", "1, 5")] == ["wrong", "carried", "wrong"]
    assert marks(question, "5, 2", "1, 2", "1, -1")[1].mistake == "eigenvector-swapped"


@pytest.mark.parametrize(
    ("keys", "cell", "verdict"),
    [
        ("matrix = [[1, 1], [1, -1]], right = [7, 3]", "x2 = 2, x1 = 5", "right"),
        ("matrix = [[1, 1], [1, -1]], right = [7, 3]", "5, 4", "partial"),
        ("matrix = [[1, 1], [1, -1]], right = [7, 3]", "(5, 2)^T", "right"),
        ("matrix = [[1, 1], [1, -1]], right = [7, 3]", "none", "wrong"),
        ("matrix = [[1, 1], [2, 2]], right = [1, 3]", "No solution", "right"),
        ("matrix = [[1, 1], [2, 2]], right = [1, 3]", "无解", "right"),
        ("matrix = [[1, 1], [2, 2]], right = [1, 3]", "infinitely many", "wrong"),
        ("matrix = [[1, 1], [2, 2]], right = [1, 2]", "infinitely many", "right"),
        ("matrix = [[1, 1], [2, 2]], right = [1, 2]", "1, 0", "wrong"),
        ("matrix = [[1, 1], [2, 2]], right = [1, 2]", "(1 - t, t)", "unreadable"),
    ],
)
def test_a_solution_is_numbers_or_words(keys, cell, verdict, question_of):
    assert marks(question_of(f'kind = "linear-system", {keys}'), cell)[0].verdict == verdict


def test_copying_a_wrong_stage_earns_nothing(question_of):
    system = "matrix = [[1, 1], [2, 3]], right = [7, 16]"
    question = question_of(
        f'kind = "find-the-slip", of = "linear-system", {system}, step = 1, mistake = "right-side-kept"'
    )
    assert marks(question, "1", "[[1, 1, 7], [0, 1, 2]]")[1].verdict == "right"
    assert marks(question, "1", "[[1, 1, 7], [0, 1, 16]]")[1].verdict == "wrong"


@pytest.mark.parametrize(
    ("vectors", "cures"),
    [
        ("[[2, 1], [-3, 3]]", []),
        ("[[-0.894, -0.447], [0.71, -0.71]]", []),
        ('[["2/sqrt(5)", "1/sqrt(5)"], [1, -1]]', []),
        ("[[0.894, 0.474], [1, -1]]", ["0.447"]),
        ("[[4, 3], [1, -1]]", ["2"]),
        ("[[0, 0], [1, -1]]", ["2", "1"]),
    ],
)
def test_a_book_may_print_an_eigenvector_at_any_scale(vectors, cures, tmp_path):
    spec = tmp_path / "book.toml"
    spec.write_text(f'[[exercise]]\nkind = "eigen"\nmatrix = [[4, 2], [1, 3]]\nprinted.vectors = {vectors}\n')
    assert [finding.expected for finding in check(spec).findings] == cures
