"""Notation that books on any subject use."""

from workbook.maths.notation.parser import Parser

# The method that reads the construct which each symbol opens.
READERS: dict[str, str] = {}


class Notation(Parser):
    pass
