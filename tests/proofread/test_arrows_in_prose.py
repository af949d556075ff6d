import workbook


def test_an_arrow_between_numbers_parts_two_equations():
    (finding,) = workbook.check(text="The sizes go 4 × 4 = 17 → 2 × 2 = 4 in turn.").files[0].findings
    assert (finding.written, finding.expected) == ("17", "16")
