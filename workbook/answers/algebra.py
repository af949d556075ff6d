"""One formula in matrices and vectors. It is tried on matrices of the question's shapes, so the order matters."""

from collections.abc import Sequence
from fractions import Fraction

from workbook.answers.grid import Grid, tree_of
from workbook.answers.handler import Asked, Reading, Unreadable
from workbook.answers.number import NumberHandler
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.answers.quiz.points import Unaskable
from workbook.exercise.answer_types import AlgebraAnswer, Answer
from workbook.frozen import replace
from workbook.maths.expr import TRANSPOSE, Derivative, Expr, Name, transpose, variables_of
from workbook.maths.scope import Near, Shaped


class AlgebraHandler(NumberHandler[AlgebraAnswer]):
    def agrees(self, grid: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction] = ()) -> bool:
        from workbook.answers.marking.formulas import holds_in

        if grid.is_words or len(grid.entries) != 1:
            return False
        given, scope = tree_of(grid.entries[0]), asked.scope()
        # The scope also defines what is asked for, and naming that is no answer.
        letters = {name for name, meaning in scope.meanings.items() if isinstance(meaning, Shaped | Near)}
        if others := {*variables_of(given)} - {*letters, TRANSPOSE, Name("I")}:
            if others <= scope.meanings.keys():
                return False
            raise Unreadable
        return any(holds_in(scope, given, tree_of(answer.entries[0])) for answer in answers)

    def read_text(self, text: str, asked: Asked) -> Reading:
        from workbook.answers.reading.cells import read_last_side
        from workbook.answers.reading.respelling import from_matrix_code

        reading = read_last_side(from_matrix_code(text), asked)
        rows = tuple(
            tuple(_primes_turned(one) if isinstance(one, Expr) else one for one in row) for row in reading.grid.rows
        )
        return replace(reading, grid=Grid(rows, reading.grid.flat))

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        raise Unaskable("the answer is a formula in matrices or sums of any size")


def _primes_turned(tree: Expr) -> Expr:
    """Reads A′ as the transpose, as statistics books write it."""
    tree = tree.map(_primes_turned)
    return transpose(tree.body) if isinstance(tree, Derivative) and not tree.variable and tree.order == 1 else tree
