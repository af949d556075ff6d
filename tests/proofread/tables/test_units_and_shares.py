"""Cells with units or percentages, and columns of shares or running sums."""

import pytest

from workbook.proofread.document import proofread


def table(head, *rows):
    lines = (head, ";".join(["---"] * len(head.split(";"))), *rows)
    return "\n\n" + "\n".join(f"| {line.replace(';', ' | ')} |" for line in lines) + "\n"


SLIPS = [
    (table("$m$;$2m$", "3 kg;6 kg", "4 kg;8 kg", "7 kg;@ kg"), "14", "12"),
    (table("d (km);t (h);v = d/t (km/h)", "10;2;5", "30;3;10", "48;4;@"), "12", "14"),
    (table("$p$;$r$;$pr$", r"\$1,200;5%;\$60", r"\$800;10%;\$80", r"\$500;8%;\$@"), "40", "45"),
    (table("$a$;$b$;$a/b$", "1;4;25%", "1;3;33.3%", "3;8;@%"), "37.5", "35.7"),
    (table("Pet;Count;Share", "cat;7;23%", "dog;12;40%", "fish;5;@%", "none;6;20%", "Total;30;100%"), "17", "27"),
    (table("Mark;Frequency;Relative frequency", "1;2;0.10", "2;5;0.25", "3;9;@", "4;4;0.20"), "0.45", "0.54"),
    (table("Mark;Frequency;Cumulative frequency", "1;2;2", "2;5;7", "3;9;@", "4;4;20"), "16", "15"),
    (table("Part;Boxes;Mass", "a;2;12 kg", "b;3;30 kg", "c;1;7 kg", "Total;6;@ kg"), "49", "59"),
    (
        r"$t_k = N_k/(N_1 + N_2)$" + table("$N_1$;$N_2$;$t_1$;$t_2$", "1;1;0.5;0.5", "1;3;0.25;0.75", "2;3;0.4;@"),
        "0.6",
        "0.3",
    ),
]
SILENT = [
    table("Part;Boxes;Mass", "a;2;500 g", "b;3;700 g", "Total;5;1.2 kg"),
    table("Pet;Count;Share", "cat;10;33%", "dog;10;33%", "fish;10;34%", "Total;30;100%"),
    table("Uses;People;Share", "bus;30;60%", "car;35;70%", "bike;10;20%", "Total;75;100%"),
    table("Year;Paid;Cumulative", "1;5;5", "2;5;10", "3;5;15", "10;5;50"),
    table("Shop;Sales;Growth", "a;10;5%", "b;20;8%", "c;30;2%", "Total;60;4%"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), SLIPS)
def test_a_wrong_cell_is_found_once(text, right, wrong):
    assert not proofread(text.replace("@", right), ".md").findings
    (finding,) = proofread(text.replace("@", wrong), ".md").findings
    assert (finding.written, finding.expected) == (wrong, right)


@pytest.mark.parametrize("text", SILENT)
def test_a_table_that_only_looks_wrong_is_left_alone(text):
    assert not proofread(text, ".md").findings


def test_two_swapped_cells_give_one_finding():
    (finding,) = proofread(table("$x$;$x + 3$", "1;7", "2;5", "3;6", "4;4"), ".md").findings
    assert (finding.written, finding.expected) == ("7", "4")
