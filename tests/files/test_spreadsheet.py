import pytest

from workbook.files.spreadsheet import as_csv, guarded


@pytest.mark.parametrize(
    "cell", ["=1+1", " =A1", "+x", "-x", "@a", "1/3", "3-4", "007", "1e5", "(5)", "May 5", "1:30", "202700000001"]
)
def test_a_cell_that_would_be_converted_stays_text(cell):
    assert guarded(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["", "0", "-3.1140", "12", "May", "李喆", "(0.8, 2.4)", "3a", "10e", "2x + 1"])
def test_other_cells_are_left_alone(cell):
    assert guarded(cell) == cell


def test_the_file_is_marked_as_utf8_and_quoted():
    assert as_csv([["李喆", "a, b"]]) == b"\xef\xbb\xbf" + '李喆,"a, b"\r\n'.encode()
