"""Reads a CSV, TSV or XLSX table as people save it. The caller puts the file's name on an error."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from io import StringIO
from itertools import chain, islice, zip_longest
from pathlib import Path

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.files.decoding import read_text
from workbook.files.numerals import looks_grouped, marks_of, proven_mark, scaled
from workbook.files.numeric_header import why_names
from workbook.frozen import Frozen

_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
_DELIMITERS = "\t;,|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_ROWS_SAMPLED, _TITLE_ROWS = 200, 10
_LONGEST_QUOTED = 40
# A row's number as a spreadsheet shows it, and its cells.
_Row = tuple[int, list[str]]


class DateText(str):
    """A cell that the spreadsheet holds as a date or a time, as it does when someone types `1/2`. In ISO form."""

    __slots__ = ()


class _TypedText(str):
    """A cell with a point in it that the spreadsheet holds as text, so that the point may separate thousands."""

    __slots__ = ()


class Table(Frozen):
    """Cells as trimmed text, by column. `usual_mark` is the decimal mark to assume when no cell shows which it is."""

    header: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    row_numbers: tuple[int, ...]
    has_header: bool
    usual_mark: str | None
    from_spreadsheet: bool

    @property
    def row_count(self) -> int:
        return len(self.row_numbers)

    @property
    def has_row_labels(self) -> bool:
        """Whether the first column is the unnamed one in which pandas and R number the rows."""
        labels = self.columns[0]
        is_unnamed = self.has_header and self.header[0] in ("column 1", "Unnamed: 0")
        return is_unnamed and len(self.header) > 2 and all(map(str.isdigit, labels)) and len(set(labels)) == len(labels)

    def matching(self, name: str) -> list[int]:
        """Returns the index of each column with this name: as typed if there is one, else in any case or spacing."""
        exact = [index for index, title in enumerate(self.header) if title == name.strip()]
        return exact or [index for index, title in enumerate(self.header) if _folded(title) == _folded(name)]

    def find(self, name_or_number: str | int) -> int:
        """Returns the index, from 0, of the column with this name, or with this number counted from 1."""
        if isinstance(name_or_number, int):
            named = self.matching(str(name_or_number))
            if named and not 1 <= name_or_number <= len(self.header):
                return self.find(str(name_or_number))
            if named and named != [name_or_number - 1] and {"0", "1"} <= set(self.header):
                raise InputError(
                    f"{name_or_number} is one column's number and another's name. "
                    f'Give the name in quotes, as "{name_or_number}", or name the columns in words.'
                )
            if not 1 <= name_or_number <= len(self.header):
                raise InputError(f"there is no column {name_or_number}. Give a number from 1 to {len(self.header)}.")
            return name_or_number - 1
        found = self.matching(name_or_number)
        if len(found) > 1:
            raise InputError(f"columns {found[0] + 1} and {found[1] + 1} are both `{name_or_number}`. Rename one.")
        if found:
            return found[0]
        if not self.has_header:
            raise InputError(
                f"the table has no header, so no column is `{name_or_number}`. "
                f"Give the column's number, from 1 to {len(self.header)}, or add a row of names."
            )
        titles = {title.lower(): title for title in self.header}
        cure = suggestion(name_or_number, titles)
        nearest = [title for lower, title in titles.items() if f"`{lower}`" in cure]
        cure = f"Did you mean `{nearest[0]}`?" if nearest else f"Choose from {', '.join(self.header)}."
        raise InputError(f"there is no column `{name_or_number}`. {cure}")

    def numbers(self, column: int, thousands: bool | None = None) -> tuple[list[int], int]:
        """Returns the exact values of the column with this index, times 10^places, and `places`.

        `thousands` says whether `1.200` and `1,200` are 1200, where the table leaves that in doubt.
        """
        cells = self.columns[column]
        mark = self._decimal_mark(column, thousands)
        read = scaled(cells, mark)
        if not isinstance(read, int):
            return read
        cell = cells[read]
        if not cell:
            fault = "the cell is empty. Fill it in, or delete the row."
        elif not any(map(marks_of, cells)) and len(cells) > 1 and not isinstance(cell, DateText):
            fault = "this column holds no numbers. Delete it, or name the columns to use in `target` and `features`."
        elif isinstance(cell, DateText):
            fault = f"the cell holds a date or time ({cell}). Format the column as numbers and type it again."
        elif len(cell) > limits.NUMBER_DIGITS:
            fault = f"the cell has more than {limits.NUMBER_DIGITS} characters. Give a shorter number."
        elif marks_of(cell):
            fault = f"`{cell}` does not have the decimal mark `{mark}` of the other cells. Use one mark throughout."
        else:
            shown = " ".join(cell.split())[:_LONGEST_QUOTED]
            fault = f"`{shown}` is not a number. Give a plain number such as 12.5, or delete the row."
        raise InputError(f"{self.place(read, column)}: {fault}")

    def place(self, row: int, column: int) -> str:
        """Names a cell, given by its indices, as the user sees it."""
        name = f"`{self.header[column]}`" if self.has_header else column + 1
        return f"row {self.row_numbers[row]}, column {name}"

    def _decimal_mark(self, column: int, thousands: bool | None) -> str:
        cells = self.columns[column]
        # A spreadsheet's own numbers come with a point, whatever was typed as text beside them.
        if self.from_spreadsheet and any("." in cell and type(cell) is str for cell in cells):
            return "."
        if mark := proven_mark(cells):
            return mark
        doubtful = [row for row, cell in enumerate(cells) if ("." in cell or "," in cell) and marks_of(cell)]
        if not doubtful:
            return "."
        cell = cells[doubtful[0]]
        own, other = (".", ",") if "." in cell else (",", ".")
        shown = {proven_mark(others[:_ROWS_SAMPLED]) for others in self.columns} - {None}
        if shown == {other} and own != self.usual_mark:
            return other
        is_decimal = shown == {own} or (own == self.usual_mark and shown != {other})
        if is_decimal and not looks_grouped(cells, own, despite_others=own in shown):
            return own
        if thousands is not None:
            return other if thousands else own
        whole, decimal = re.sub("[.,]", "", cell), cell.replace(",", ".")
        cause = "the whole numbers in its column suggest thousands" if is_decimal else "no other cell settles which"
        raise InputError(
            f"{self.place(doubtful[0], column)}: `{cell}` could be {whole} or {decimal}, as {cause}. "
            f"Set `thousands` to true for {whole}, or to false for {decimal}."
        )


def read_table(
    path: Path,
    expected: Collection[str] = (),
    *,
    likeness: Callable[[Sequence[str]], int] | None = None,
    numeric_header: bool | None = None,
    sheet: int | None = None,
) -> Table:
    """Reads a table, or a workbook's first visible sheet that has cells, or else its `sheet`th that has any.

    The header is the first row with the most `expected` names, or the greatest `likeness` to a header. Failing that,
    it is the first full row, if that is text. `numeric_header` says whether a first row of numbers is one.
    """
    is_sheet = path.suffix.lower() in _SPREADSHEETS
    wanted = set(map(_folded, expected))
    rate = likeness or (lambda cells: len(wanted.intersection(map(_folded, cells))))
    rows, usual_mark = (_sheet_rows(path, sheet), ".") if is_sheet else _text_rows(path, rate)
    if not rows:
        raise InputError("the table is empty. Add a header and rows.")
    # A title such as "Name: Class 3" has an expected name too, but the header has no fewer.
    rates = [rate(cells) for _, cells in rows[:_ROWS_SAMPLED]]
    if any(rates):
        start, has_header = rates.index(max(rates)), True
    elif expected or likeness:
        # The caller says which heading is missing.
        span = _usual_span(rows)
        start, has_header = next(index for index, (_, cells) in enumerate(rows) if _span(cells) >= span), True
    else:
        start, has_header = _first_row(rows, numeric_header)
    titles, body = rows[start][1] if has_header else [], rows[start + has_header :]
    width = len(rows[start][1]) if has_header else max(len(rows[start][1]), _usual_span(rows))
    for number, cells in body:
        if len(cells) > width and any(cells[width:]):
            raise InputError(
                f"row {number} has {_span(cells)} cells, but row {rows[start][0]} has {width}. "
                "Give every column a name, and put quotes round a cell that has the separator in it."
            )
    _require_size(len(body), len(body) * max(len(cells) for _, cells in rows))
    columns = list(zip_longest(*(cells for _, cells in body), fillvalue=""))
    columns += [("",) * len(body)] * (width - len(columns))
    names = list(islice(chain(titles, [""] * len(columns)), len(columns)))
    kept = [index for index, column in enumerate(columns) if names[index] or any(column)]
    header = tuple(" ".join(names[index].split()) or f"column {place}" for place, index in enumerate(kept, 1))
    numbers = tuple(number for number, _ in body)
    return Table(header, tuple(columns[index] for index in kept), numbers, has_header, usual_mark, is_sheet)


def _require_size(rows: int, cells: int) -> None:
    if rows > limits.TABLE_ROWS:
        raise _too_large(f"{limits.TABLE_ROWS:,} rows")
    if cells > limits.TABLE_CELLS:
        raise _too_large(f"{limits.TABLE_CELLS:,} cells")


def _too_large(most: str) -> InputError:
    return InputError(
        f"the table has more than {most}, counting empty ones. Split it, or copy only the cells in use to a new file."
    )


def _folded(name: str) -> str:
    return re.sub(r"[\s_]+", "", name).casefold()


def _span(cells: Sequence[str]) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def _usual_span(rows: Sequence[_Row]) -> int:
    spans = Counter(_span(cells) for _, cells in rows[:_ROWS_SAMPLED])
    return max(spans, key=lambda span: (spans[span], span))


def _first_row(rows: Sequence[_Row], numeric_header: bool | None) -> tuple[int, bool]:
    """Returns the index of the first row below any titles, and whether it is a header."""
    sample = [cells for _, cells in rows[:_ROWS_SAMPLED]]
    width = _usual_span(rows)
    start = next(
        index
        for index, cells in enumerate(sample)
        if _span(cells) >= width or all(marks_of(cell) for cell in cells if cell)
    )
    first, below = sample[start], sample[start + 1 :]
    if not any(map(marks_of, first)):
        return start, True
    # Text in a column of labels says nothing. Text above numbers is a name, or else a faulty cell.
    above_numbers = [
        cell
        for column, cell in enumerate(first)
        if cell and any(marks_of(cells[column]) for cells in below if column < len(cells))
    ]
    names = [cell for cell in above_numbers if not marks_of(cell)]
    if 2 * len(names) > len(above_numbers) or numeric_header:
        return start, True
    before = sample[start - 1] if start else []
    is_below_names = sum(map(bool, before)) > 1 and not any(map(marks_of, before))
    if numeric_header is None and (cause := why_names(first, below)):
        # pandas leaves the corner above its row numbers empty.
        if names or (not first[0] and all(cells[0] for cells in below)):
            return start, True
        raise InputError(
            f"row {rows[start][0]} could be a header or data: {cause}. "
            "Set `numeric_header` to true if it names the columns, or to false if it is data."
        )
    if names:
        raise InputError(
            f"row {rows[start][0]} could be a header or data: `{names[0]}` in column {first.index(names[0]) + 1} is "
            "not a number. Mend that cell, or set `numeric_header` to true if the row names the columns."
        )
    if is_below_names:
        return start - 1, True
    # With no header to mark where the data begins, a short row with a number may be data, so it is kept.
    return next(index for index, cells in enumerate(sample) if any(map(marks_of, cells))), False


def _text_rows(path: Path, rate: Callable[[Sequence[str]], int]) -> tuple[list[_Row], str | None]:
    import csv

    text = read_text(path, limits.TABLE_BYTES)
    declared = _DECLARED_DELIMITER.match(text)
    # A spreadsheet hides that line, and does not count it.
    text = text[declared.end() :] if declared else text
    opening = text[: 500 * _ROWS_SAMPLED].split("\n")[:_ROWS_SAMPLED]

    def regularity(delimiter: str) -> tuple[bool, int]:
        # The lines of a long cell may be more regular than the rows, so a header that is found counts first.
        split = [cells for cells in csv.reader(opening, delimiter=delimiter) if len(cells) > 1]
        has_header = any(rate(cells) > 1 for cells in split[:_TITLE_ROWS])
        return has_header, max(Counter(map(len, split)).values(), default=0)

    rows: list[_Row] = []
    number = 0
    try:
        delimiter = declared[1] if declared else max(_DELIMITERS, key=regularity)
        _require_size(lines := text.count("\n"), lines + text.count(delimiter))
        # Blanks after a closing quote are harmless, but strict reading, which catches an open quote, refuses them.
        text = re.sub(rf'" +(?=[{re.escape(delimiter)}\n]|\Z)', '"', text) if '" ' in text else text
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, raw in enumerate(reader, 1):
            # A table pasted from a chat or a Markdown page comes in a code fence.
            if any(cells := list(map(str.strip, raw))) and not (len(cells) == 1 and cells[0].startswith("```")):
                rows.append((number, cells))
    except csv.Error:
        raise InputError(
            f"row {number + 1} has a quotation mark out of place, or a huge cell. Mend it, or save the table as XLSX."
        ) from None
    # Commas between cells suggest a decimal point. Tabs and semicolons are also written where `1.234` is a thousand.
    return rows, "." if delimiter == "," else None


def _sheet_rows(path: Path, wanted: int | None) -> list[_Row]:
    from zipfile import BadZipFile, ZipFile

    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    filled = 0
    try:
        if path.stat().st_size > limits.TABLE_BYTES:
            raise InputError(f"the file has more than {limits.TABLE_BYTES:,} bytes. Split it.")
        # The old XLS is not zipped, and what else is wrong with a file is for the reader to say.
        with suppress(BadZipFile), ZipFile(path) as zipped:
            if sum(member.file_size for member in zipped.infolist()) > limits.TABLE_UNZIPPED_BYTES:
                raise InputError(f"the file unzips to more than {limits.TABLE_UNZIPPED_BYTES:,} bytes. Split it.")
        with CalamineWorkbook.from_path(path) as book:
            for about in book.sheets_metadata:
                if not wanted and about.visible != SheetVisibleEnum.Visible:
                    continue
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                _require_size(last_row + 1, (last_row + 1) * (last_column + 1))
                if rows := list(_filled(sheet.to_python(skip_empty_area=False, preserve_errors=True))):
                    filled += 1
                    if filled == (wanted or 1):
                        return rows
    except OSError as error:
        raise InputError(f"the file cannot be read ({error.strerror or error}). Check its name and folder.") from None
    except CalamineError as error:
        # The reader's own limit is above ours. One stray cell far from the rest is enough to reach it.
        if "Cell limit" in str(error):
            raise _too_large(f"{limits.TABLE_CELLS:,} cells") from None
        raise InputError("the file is not a readable spreadsheet. Save it again as XLSX, with no password.") from None
    if filled:
        raise InputError(f"there is no sheet {wanted} with cells. Give `sheet` a number from 1 to {filled}.")
    return []


def _filled(grid: Sequence[Sequence[object]]) -> Iterator[_Row]:
    for number, values in enumerate(grid, 1):
        if any(cells := list(map(_as_text, values))):
            yield number, cells


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, str | int):
        return _TypedText(text) if "." in (text := str(value).strip()) else text
    # What is left is an error such as #NAME?, with its text as `value`.
    return DateText(value) if isinstance(value, date | time | timedelta) else str(getattr(value, "value", value))
