"""The types that a part's answer may have. Each is plain data, which answers.json stores with the part."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from workbook.exercise.keys import write_formula
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Matrix, Name, Tuple, variables_of
from workbook.maths.notation.calculator import to_calculator

# A Decimal stands for a value that has no short exact form. A str is a word, such as "minimum".
Answer: TypeAlias = int | Fraction | Decimal | Expr | bool | str | Sequence["Answer"]


class AnswerType(Frozen, kw_only=True, omit_defaults=True, tag_field="type"):
    """Says how a part is printed, read, marked and asked in a quiz. The tag names its module in workbook/answers/.

    A quiz leaves out a part that is `given_away` by how the boxes of the other parts are laid out.
    """

    given_away: bool = False


class MathsAnswer(AnswerType, kw_only=True):
    """An answer made of numbers or formulas.

    `variables` are the question's, in order. A formula need hold only where `function` has a value, and a number may
    be followed by `unit`.
    """

    variables: tuple[str, ...] = ()
    function: str | None = None
    unit: str | None = None


class NumberAnswer(MathsAnswer, tag="number"):
    """One number."""


class FormulaAnswer(MathsAnswer, tag="formula"):
    """One formula, in any equivalent form. Where the task is to multiply out, it must be `expanded`."""

    expanded: bool = False


class AlgebraAnswer(MathsAnswer, tag="algebra"):
    """One formula in matrices and vectors of any size, whose factors do not commute."""


class LineAnswer(MathsAnswer, tag="line"):
    """A line's height as a formula, which may be typed as its equation in any arrangement."""


class VectorAnswer(MathsAnswer, tag="vector"):
    """Numbers or formulas in order. Entries that are named by `variables` or by numbers may come in any order."""


class DirectionAnswer(MathsAnswer, tag="direction"):
    """A vector of which any multiple but 0 is as good, such as an eigenvector.

    `space` is the basis of a repeated eigenvalue's eigenvectors. For an answer in it, any vector in it is as good,
    but the parts that share it need independent ones while there are any.
    """

    space: tuple[tuple[int, ...], ...] = ()


class SolutionAnswer(MathsAnswer, tag="solution"):
    """The values of a system's unknowns, which are its `variables`, or else "none" or "many"."""


class WeightsAnswer(MathsAnswer, tag="weights"):
    """A linear model's weights, which may be typed as its equation.

    After any intercept there is one for each feature, or for each power of a lone feature up to `degree`.
    A degree of 0 says that no equation in x gives them, as when the features are standardised.
    A model that `classifies` may also be typed as its boundary, where the score is 0.
    """

    intercept: bool = True
    degree: int = 1
    classifies: bool = False


class MatrixAnswer(MathsAnswer, tag="matrix"):
    """Rows of entries, or a list for one column. `stated` has the entries of each matrix that the question gives."""

    stated: tuple[tuple[str, ...], ...] = ()
    # Where most entries are printed already, right ones earn no share.
    all_or_nothing: bool = False


class ShapeAnswer(MathsAnswer, tag="shape"):
    """Rows and columns or, if it `may_be_undefined`, the word "undefined"."""

    may_be_undefined: bool = False


class LabelAnswer(AnswerType, tag="label"):
    """One of `choices`, each worded by the phrase `words.<choice>` if there is one. A bool is "yes" or "no"."""

    choices: tuple[str, ...]


class OptionAnswer(AnswerType, tag="option"):
    """An option's letter. `options` are in the printed order, each as its text in every language that it has."""

    options: tuple[tuple[str, ...], ...]


class TicksAnswer(AnswerType, tag="ticks"):
    """The letters of all the right options, as in `A, C`. `options` are as in OptionAnswer."""

    options: tuple[tuple[str, ...], ...]


class OpenAnswer(AnswerType, tag="open"):
    """The student's own words, for a person to mark. By default it is worth a point for each line of its `rubric`.

    The `model` answer and each line are Markdown: one text, or else the English and then the Chinese.
    """

    model: tuple[str, ...]
    rubric: tuple[tuple[str, ...], ...]


class ListAnswer(MathsAnswer, tag="list"):
    """A list whose length the student must find, or "none". It holds numbers, or else labels from `choices`."""

    choices: tuple[str, ...] = ()
    # Whether the key's numbers rise, and whether a student's may come in any order.
    is_sorted: bool = True
    any_order: bool = False


def type_of(
    answer: Answer, variables: Sequence[Name] = (), function: Expr | None = None, unit: str | None = None
) -> MathsAnswer:
    """Returns the type that an answer has by its form: a number, a formula, a vector or a matrix."""
    form: type[MathsAnswer]
    match answer:
        case bool() | str():
            raise TypeError(f"the answer {answer!r} needs a type that lists its choices, such as LabelAnswer")
        case Matrix() | [list() | tuple(), *_]:
            form = MatrixAnswer
        case Tuple() | [*_]:
            form = VectorAnswer
        case Expr() if variables_of(answer):
            form = FormulaAnswer
        case _:
            form = NumberAnswer
    return form(variables=names_of(variables), function=write_formula(function) if function else None, unit=unit)


def part_marks(answer_type: AnswerType) -> str | None:
    """Returns what earns a share of a part's points, if anything does."""
    if isinstance(answer_type, MatrixAnswer):
        return None if answer_type.all_or_nothing else "entries"
    if isinstance(answer_type, VectorAnswer | SolutionAnswer | WeightsAnswer):
        return "entries"
    return "ticks" if isinstance(answer_type, TicksAnswer) else None


def names_of(variables: Sequence[Name]) -> tuple[str, ...]:
    return tuple(map(to_calculator, variables))
