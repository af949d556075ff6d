"""A quiz laid out for no importer in particular, as plain data."""

from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from workbook.exercise.tolerance import Window
from workbook.frozen import Frozen
from workbook.maths.rounding import places_needed

# Starts the address of each file that a fragment links to. It is Moodle's own, and Canvas's takes its place.
FILES = "@@PLUGINFILE@@/"
_LONGEST_PLAIN = 20


class Fragment(Frozen):
    """HTML, and the names and contents of the files that it links to."""

    html: str = ""
    files: tuple[tuple[str, bytes], ...] = ()
    equalities: int = 0


class Mistake(Frozen):
    """A wrong value that earns nothing but its own `feedback`, which is HTML. Canvas would mark it right."""

    window: Window
    feedback: str


class Numeric(Frozen):
    """The windows hold the values themselves, to `places`. What is typed is the value times ten to the `power`."""

    right: tuple[Window, ...]
    places: int
    power: int = 0
    mistakes: tuple[Mistake, ...] = ()

    def as_typed(self, window: Window) -> Window:
        return Window(window.centre * 10**self.power, window.tolerance * 10**self.power)


class Menu(Frozen):
    """Words to choose from, and the index of the right one."""

    options: tuple[str, ...]
    right: int


class Ticks(Frozen):
    """Words to tick, and the indices of the right ones."""

    options: tuple[str, ...]
    right: tuple[int, ...]


class Essay(Frozen):
    """A box to write in, which a person marks."""


Gap: TypeAlias = Numeric | Menu | Ticks | Essay


class Ask(Frozen):
    """A part of an exercise. Only a matrix has more than one row of gaps.

    `prompt` is HTML, and so is `typing`, which says how to type this part's numbers.
    """

    letter: str
    prompt: str
    rows: tuple[tuple[Gap, ...], ...]
    typing: str
    points: Fraction

    @property
    def gaps(self) -> list[Gap]:
        return [gap for row in self.rows for gap in row]


class Question(Frozen):
    """One variant of an exercise. `omitted` has the letter of each part that cannot be marked, and the reason.

    `typing` is HTML that says how to type the numbers of all the parts.
    """

    number: int
    kind: str
    points: Fraction
    asks: tuple[Ask, ...]
    omitted: tuple[tuple[str, str], ...]
    typing: str = ""
    text: Fragment = Fragment()
    feedback: Fragment = Fragment()
    variant: str = ""

    @property
    def equalities(self) -> int:
        """How many the gate verified in its text and its worked solution."""
        return self.text.equalities + self.feedback.equalities


class Pool(Frozen):
    """The variants of one exercise."""

    questions: tuple[Question, ...]

    @property
    def number(self) -> int:
        return self.questions[0].number


def numeral(value: Fraction) -> str:
    """Writes a decimal that ends, exactly, in a form that PHP and Ruby both read."""
    places = places_needed(value)
    assert places is not None
    number = Decimal(f"{value.numerator * 10**places // value.denominator}e-{places}")
    if len(plain := f"{number:f}") <= _LONGEST_PLAIN:
        return plain
    mantissa, exponent = f"{number:e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
