from zipfile import ZipFile

import pytest

from workbook import limits
from workbook.errors import InputError
from workbook.files.tables import read_table


def table_of(tmp_path, text, encoding="utf-8", **options):
    path = tmp_path / "data.csv"
    path.write_bytes(text.encode(encoding))
    return read_table(path, **options)


def workbook_of(tmp_path, rows, hidden=None, **options):
    sheets = {"b": ("hidden", hidden), "a": ("visible", rows)} if hidden else {"a": ("visible", rows)}
    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationship Id="{}" Type="{}" Target="{}"/>'.format
    with ZipFile(tmp_path / "data.xlsx", "w") as book:
        main = link("a", f"{schema}/officeDocument", "xl/workbook.xml")
        book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        links = "".join(link(name, f"{schema}/worksheet", f"worksheets/{name}.xml") for name in sheets)
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        listed = "".join(f'<sheet name="{name}" state="{sheets[name][0]}" r:id="{name}"/>' for name in sheets)
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{schema}"><sheets>{listed}</sheets></workbook>')
        book.writestr(
            "xl/styles.xml", '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>'
        )
        for name, (_, content) in sheets.items():
            cells = "".join(f'<row r="{number}">{row}</row>' for number, row in content.items())
            book.writestr(f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>")
    return read_table(tmp_path / "data.xlsx", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        "房屋面积,Sale Price\n1.5,1200\n-0.25,30\n",
        "房屋面积;Sale Price\r\n1,5;1.200\r\n-0,25;30\r\n",
        "sep=;\n房屋面积;SALE_PRICE;;\n1,5;1 200;;\n;;;\n-0,25;30;;\n",
        "Houses\n\n房屋面积\t sale  price \n15e-1\t1200\n\n-2.5E-1\t30",
        "```csv\n房屋面积,Sale Price\n1.5,1200\n-0.25,30\n```\n",
        '房屋面积,Sale Price\n1.5,"1,200"\n-.25,+30\n',
    ],
)
def test_saved_forms_give_the_same_numbers(tmp_path, text, encoding):
    table = table_of(tmp_path, text, encoding)
    assert table.numbers(table.find("房屋面积")) == ([150, -25], 2)
    assert table.numbers(table.find("sale price")) == ([1200, 30], 0)


def test_a_table_with_no_header_keeps_its_first_row(tmp_path):
    table = table_of(tmp_path, "1,2\n3,4\n")
    assert table.header == ("column 1", "column 2")
    assert table.numbers(table.find(2)) == ([2, 4], 0)


def test_a_short_first_row_of_data_is_not_taken_for_a_title(tmp_path):
    table = table_of(tmp_path, "a,1\nb,2,3\nc,4,5\n")
    with pytest.raises(InputError, match="row 1, column 3: the cell is empty"):
        table.numbers(2)


def test_a_roster_keeps_its_text_and_row_numbers(tmp_path):
    table = table_of(tmp_path, "Class,3B\n\nID,Student\n007,Ada\n\n010,Bo\n", expected=["id", "student"])
    assert table.columns == (("007", "010"), ("Ada", "Bo"))
    assert table.row_numbers == (4, 6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n\n3,\n", "row 4, column `y`: the cell is empty"),
        ("x,y\n1,2\n3,n/a\n", "row 3, column `y`: `n/a` is not a number"),
        ("x;y\n1;1,234\n", "could be 1234 or 1.234"),
        ("x;y\n1;1,5\n2;2.5\n", "row 3, column `y`: `2.5` does not have the decimal mark"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "row 2 has 4 cells"),
        ("1,NA\n2,3\n", "row 1 could be a header or data"),
        ('x,y\n1,"2\n3,4\n', "row 2 has a quotation mark"),
        ('x,y\n"1,5",1.234\n', "could be 1234 or 1.234"),
        ("x,YY\n1,2\n", "Did you mean `YY`"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        table = table_of(tmp_path, text)
        table.numbers(table.find("y"))


def test_a_workbook_keeps_row_numbers_text_and_dates(tmp_path):
    def text(place, words):
        return f'<c r="{place}" t="inlineStr"><is><t>{words}</t></is></c>'

    rows = {
        2: text("B2", "Title"),
        4: text("B4", "id") + text("C4", "x") + text("D4", "half"),
        5: text("B5", "007") + '<c r="C5"><v>1.234</v></c><c r="D5" s="1"><v>45293</v></c>',
        7: text("B7", "1,5") + '<c r="C7"><v>1E-5</v></c>',
    }
    table = workbook_of(tmp_path, rows)
    assert table.columns[0] == ("007", "1,5")
    assert table.numbers(table.find("x")) == ([123400, 1], 5)
    with pytest.raises(InputError, match=r"row 5, column `half`: the cell holds a date or time \(2024-01-02\)"):
        table.numbers(2)


def test_a_broken_workbook_is_refused(tmp_path):
    (tmp_path / "data.xlsx").write_text("x,y")
    with pytest.raises(InputError, match="not a readable spreadsheet"):
        read_table(tmp_path / "data.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [("a\n" + "\n" * 20, "20 rows"), ("a\n" + "," * 50, "50 cells"), ("a" + ",a" * 9 + "\n1" * 6, "50 cells")],
)
def test_empty_rows_and_cells_count_towards_the_limits(tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(limits, "TABLE_ROWS", 20)
    monkeypatch.setattr(limits, "TABLE_CELLS", 50)
    with pytest.raises(InputError, match=f"more than {message}"):
        table_of(tmp_path, text)


@pytest.mark.parametrize("first", [1, 1048575])
def test_a_cell_in_a_sheets_far_corner_is_refused(tmp_path, first):
    column = "A" if first == 1 else "XFD"
    with pytest.raises(InputError, match="more than 25,000,000 cells"):
        workbook_of(
            tmp_path, {first: f'<c r="{column}{first}"><v>1</v></c>', 1048576: '<c r="XFD1048576"><v>1</v></c>'}
        )


def test_a_workbook_is_measured_unzipped(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_UNZIPPED_BYTES", 100)
    with pytest.raises(InputError, match="unzips to more than 100 bytes"):
        workbook_of(tmp_path, {})


def test_a_cell_with_a_spreadsheets_error_is_not_empty(tmp_path):
    cells = '<c r="A{0}"><v>1</v></c><c r="B{0}" t="e"><f>-x-4</f><v>#NAME?</v></c>'
    assert workbook_of(tmp_path, {1: cells.format(1), 2: cells.format(2)}).columns[1][-1] == "#NAME?"


def test_a_column_of_text_is_not_blamed_on_its_first_row(tmp_path):
    with pytest.raises(InputError, match="holds no numbers"):
        table_of(tmp_path, "x,y,Remarks\n1,2,checked\n3,4,checked\n").numbers(2)


def test_a_hidden_sheet_is_read_only_when_asked_for(tmp_path):
    shown, hidden = ({1: f'<c r="A1"><v>{value}</v></c>'} for value in (7, 8))
    assert workbook_of(tmp_path, shown, hidden).columns == (("7",),)
    assert workbook_of(tmp_path, shown, hidden, sheet=1).columns == (("8",),)
    with pytest.raises(InputError, match="from 1 to 2"):
        workbook_of(tmp_path, shown, hidden, sheet=3)


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ("0,1,2", "counts from 0"),
        ("2019,2020,2021", "years"),
        ("2021,2015,2010", "years"),
        ("400,450,500", "evenly spaced"),
        ("1,2,3", "evenly spaced"),
    ],
)
def test_a_first_row_of_numbers_that_may_be_names_is_not_guessed(tmp_path, first, cause):
    text = f"{first}\n1.5,2,4\n2.5,3,1\n4.5,9,6\n"
    with pytest.raises(InputError, match=f"row 1 could be a header or data: .*{cause}.*`numeric_header`"):
        table_of(tmp_path, text)
    assert table_of(tmp_path, text, numeric_header=True).columns[1] == ("2", "3", "9")
    assert table_of(tmp_path, text, numeric_header=False).columns[1] == (first.split(",")[1], "2", "3", "9")


@pytest.mark.parametrize("first", [",0,1", "Unnamed: 0,0,1", ",2019,2020", "id,2019,2020"])
def test_numbers_beside_a_corner_or_a_word_are_names(tmp_path, first):
    table = table_of(tmp_path, f"{first}\n0,1.5,2\n1,2.5,3\n2,4.5,9\n")
    assert table.numbers(table.find(first.split(",")[2])) == ([2, 3, 9], 0)
    assert table.has_row_labels == (not first.startswith("id"))


@pytest.mark.parametrize("text", ["1,2,3\n2,4,5\n3,5,9\n4,8,9\n", "1990,1995\n1985,2001\n2003,2010\n1970,1988\n"])
def test_a_first_row_like_the_others_is_data(tmp_path, text):
    assert table_of(tmp_path, text).row_count == 4


def test_a_number_that_names_one_column_and_counts_to_another_is_refused(tmp_path):
    assert table_of(tmp_path, ",2019,2020\n0,5,6\n").find(2020) == 2
    with pytest.raises(InputError, match="one column's number and another's name"):
        table_of(tmp_path, ",0,1\n0,5,6\n").find(1)


@pytest.mark.parametrize(
    "text",
    [
        "x\ty\n1.200\t3\n900\t4\n",
        "x\ty\n1,200\t3\n900\t4\n",
        "x,y\n1.200,3\n900,4\n",
        'x,y\n"1,200",3\n900,4\n',
        "x\ty\n1.200\t3.5\n900\t4\n",
        "x;y\n1,200;3,5\n900;4\n",
    ],
)
def test_a_mark_that_may_separate_thousands_is_not_guessed(tmp_path, text):
    table = table_of(tmp_path, text)
    with pytest.raises(InputError, match=r"row 2, column `x`: .* could be 1200 or 1\.200, as .*`thousands`"):
        table.numbers(0)
    assert table.numbers(0, thousands=True) == ([1200, 900], 0)
    assert table.numbers(0, thousands=False) == ([1200, 900000], 3)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("x\ty\n1.200\t3,5\n900\t4\n", ([1200, 900], 0)),
        ("x\ty\n1,200\t3.5\n900\t4\n", ([1200, 900], 0)),
        ("x\ty\n1.200\t3\n0.900\t4\n", ([1200, 900], 3)),
        ("x\ty\n1.125\t3.5\n900\t4\n", ([1125, 900000], 3)),
        ("x,y\n1.250,3\n2,4\n", ([1250, 2000], 3)),
    ],
)
def test_other_cells_settle_a_mark(tmp_path, text, numbers):
    assert table_of(tmp_path, text).numbers(0) == numbers


def test_a_sheets_text_may_have_thousands_but_its_numbers_do_not(tmp_path):
    whole = '<c r="A2"><v>900</v></c>'
    assert workbook_of(tmp_path, {1: '<c r="A1"><v>1.234</v></c>', 2: whole}).numbers(0) == ([1234, 900000], 3)
    with pytest.raises(InputError, match="could be 1234"):
        workbook_of(tmp_path, {1: '<c r="A1" t="inlineStr"><is><t>1.234</t></is></c>', 2: whole}).numbers(0)
