import json
import re
from pathlib import Path

import pytest
from lxml import html

from workbook import check

SLIP = "The total is $12 \\times 13 = 165$ items.\n"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(form, text, name="notes.md", **options):
    Path(name).write_text(text, encoding="utf-8")
    return check(name).render(form, **options)


def numbers(page, side):
    return html.fromstring(page).xpath(f"//section[@class='{side}']//mn/text()")


def test_the_page_typesets_a_slip_beside_its_cure():
    page = report("html", f"We count the boxes.\n{SLIP}")
    assert numbers(page, "printed") == ["12", "13", "165"]
    assert numbers(page, "cured") == ["12", "13", "156"]
    assert "We count the boxes." in html.fromstring(page).find_class("printed")[0].text_content()


def test_the_page_writes_out_the_macros_of_a_book():
    page = report(
        "html", "\\newcommand{\\by}{\\times}\n\\begin{align}12 \\by 13 &= 165 \\label{a}\\end{align}", "b.tex"
    )
    assert numbers(page, "cured") == ["12", "13", "156"]


def test_a_slip_in_prose_is_marked_there():
    page = html.fromstring(report("html", "She has 12 * 13 = 165 stamps.\n"))
    assert page.xpath("//section//mark/text()") == ["165", "156"]


def test_the_text_of_a_book_stays_text_in_the_page():
    text = "<script>one</script> $\\text{<img src=x>}$ and $\\unknown{<b>}$, 数 $12 \\times 13 = 165$ <i>x</i>\n"
    page = report("html", text, "a&<u>.md", show_unchecked=True)
    assert page.isascii() and not html.fromstring(page).xpath("//script | //img | //b | //i | //u")
    assert "数" in html.fromstring(page).text_content()


def test_sarif_places_a_slip_by_its_characters():
    (run,) = json.loads(report("sarif", f"\n{SLIP}", "my notes.md"))["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "my%20notes.md"}
    region = {"startLine": 2, "startColumn": 30, "endLine": 2, "endColumn": 33, "snippet": {"text": "165"}}
    assert place["region"] == region
    assert result["ruleId"] in {rule["id"] for rule in run["tool"]["driver"]["rules"]}


def test_sarif_says_that_a_file_could_not_be_read():
    (invocation,) = json.loads(check("gone.md").render("sarif"))["runs"][0]["invocations"]
    assert not invocation["executionSuccessful"]
    assert "gone.md" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_what_was_not_checked_is_grouped_by_reason_with_the_definitions_last():
    lines = report("text", "$a = 1$, $b = 2$, $c = 3$\n\n$9^{9^9} = 1$\n", show_unchecked=True).splitlines()
    assert [line for line in lines if not line.startswith(" ")] == [
        "Not checked, as the power is too large to work out (1):",
        "Not checked, as it defines a name (3):",
        "No slips found in 1 file. 0 equalities checked, 1 not checked. 3 definitions needed no check.",
    ]


def test_a_chain_whose_first_row_is_not_aligned_is_set_in_two_columns():
    page = check(text=r"$$s = 12 + 9 \\ &= 22$$").render("html")
    assert re.search(r"<mi>s</mi></mtd><mtd[^>]*><mo>=</mo>", page)
