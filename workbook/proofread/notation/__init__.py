"""The notation of books, beyond what specs and answers may use. Each module adds one subject's to the parser."""

from workbook.maths.notation.parser import Parser
from workbook.maths.notation.tokens import Token
from workbook.proofread.notation import calculus, general, linear_algebra, statistics


class BookParser(calculus.Notation, statistics.Notation, linear_algebra.Notation, general.Notation):
    pass


BookParser.readers = {
    symbol: getattr(BookParser, method)
    for methods in (
        {symbol: reader.__name__ for symbol, reader in Parser.readers.items()},
        *(subject.READERS for subject in (general, linear_algebra, statistics, calculus)),
    )
    for symbol, method in methods.items()
}


def in_subjects_spelling(tokens: list[Token], text: str) -> list[Token]:
    for subject in (calculus, statistics, linear_algebra):
        tokens = subject.respelled(tokens, text)
    return tokens
