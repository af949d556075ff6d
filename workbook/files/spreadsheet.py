"""Writes a CSV file that a spreadsheet opens as it was meant: in Unicode, with no cell run or turned into a date."""

import csv
import re
from collections.abc import Iterable
from io import StringIO

# Past 11 digits a spreadsheet shows a whole number as 1.2E+11, and saves it so.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]+)?")
_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_DATE_WORDS = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|[ap]m|(?<=\d)[et](?=[-+\d])"
)
_CONVERTED = re.compile(rf"(?=\D*\d)(?:\([\d.]+\)|(?:[-+\d\s/.,:%$€£¥年月日]|{_DATE_WORDS})++)", re.IGNORECASE)


def as_csv(rows: Iterable[Iterable[str]], *, to_import: bool = False) -> bytes:
    """Returns the file, with the byte order mark that tells Excel that it is UTF-8.

    A program that is `to_import` it needs an id such as 007 as it is, so there only formulas are guarded.
    """
    text = StringIO()
    cells = ([cell if to_import and not _FORMULA.match(cell) else guarded(cell) for cell in row] for row in rows)
    csv.writer(text).writerows(cells)
    return text.getvalue().encode("utf-8-sig")


def guarded(cell: str) -> str:
    """Puts an apostrophe before text that would be taken for a formula, a date or another number, such as `007`."""
    is_at_risk = _FORMULA.match(cell) or _CONVERTED.fullmatch(cell)
    return f"'{cell}" if is_at_risk and not _PLAIN_NUMBER.fullmatch(cell) else cell
