"""The notation of books, beyond what specs and answers may use. Each module adds one subject's to the parser."""

from workbook.maths.notation.parser import Parser
from workbook.maths.notation.tokens import Token
from workbook.proofread.notation import calculus, general, linear_algebra, plus_minus, statistics


class BookParser(
    calculus.Notation, statistics.Notation, linear_algebra.Notation, plus_minus.Notation, general.Notation
):
    pass


BookParser.readers = {
    symbol: getattr(BookParser, method)
    for methods in (
        {symbol: reader.__name__ for symbol, reader in Parser.readers.items()},
        *(subject.READERS for subject in (general, plus_minus, linear_algebra, statistics, calculus)),
    )
    for symbol, method in methods.items()
}


def in_subjects_spelling(tokens: list[Token], text: str) -> list[Token]:
    for subject in (calculus, statistics, linear_algebra, plus_minus):
        tokens = subject.respelled(tokens, text)
    return tokens
