"""A long document is judged in passages, and prose is searched in blocks. Neither may show in the findings."""

import pytest

import workbook
from workbook import workers
from workbook.checking import check as checking
from workbook.proofread import document
from workbook.proofread.document import proofread

SECTION = "# Part {0}\n\nWith $a = {0}$ we get &nbsp;$a + 2 = {1}$, and 3 * 4 = 12.\n\n$$\n# x\n1 + 1 = 2\n$$\n\n"


@pytest.fixture
def short_passages(monkeypatch):
    monkeypatch.setattr(document, "PASSAGE_CHARACTERS", 50)


def test_passages_give_the_findings_of_the_whole(monkeypatch):
    text = "".join(SECTION.format(k, k + 2) + f"So ${k} \\times 2 = {2 * k + (k in (3, 17))}$.\n\n" for k in range(20))
    text += "# End\n\n$2 + 2 = 5$ <!-- workbook: ignore -->\n"
    whole = proofread(text, ".md")
    monkeypatch.setattr(document, "PASSAGE_CHARACTERS", 50)
    assert proofread(text, ".md") == whole
    assert [(finding.line, finding.written) for finding in whole.findings] == [(43, "7"), (197, "35")]


def test_an_operation_stays_redefined_in_later_passages(short_passages):
    later = "Nothing here is maths. " * 5 + "\n\n# Later\n\n$3 * 4 = 11$ but $3 + 4 = 8$.\n"
    assert [finding.written for finding in proofread(later, ".md").findings] == ["11", "8"]
    assert [finding.written for finding in proofread(f"Define $a * b = a + 2b$. {later}", ".md").findings] == ["8"]


def test_one_long_file_is_shared_among_processes(short_passages, monkeypatch):
    monkeypatch.setattr(checking, "_LONG", 100)
    monkeypatch.setattr(workers, "worker_count", lambda jobs, worthwhile: jobs)
    text = "".join(f"# Part {k}\n\nAs anyone can see at once, ${k} + 1 = {k + 1 + (k == 5)}$.\n\n" for k in range(8))
    shared = workbook.check(text=text, jobs=2)
    assert shared == workbook.check(text=text, jobs=1)
    assert [(finding.line, finding.expected) for finding in shared.findings] == [(23, "6")]


@pytest.mark.parametrize("padding", range(380, 405, 3))
def test_a_cue_counts_wherever_it_falls(padding):
    text = "x" * padding + " Work {} 12. Then $7 + 8 = 3$."
    assert not proofread(text.format("MODULO"), ".md").findings
    assert proofread(text.format("unmodulo"), ".md").findings


def test_an_endless_example_keeps_its_latest_names():
    text = "".join(f"$a_{{{k}}} = {k}$\n" for k in range(600)) + "So $b = a_{599} + a_{598} = 1179$."
    assert [finding.expected for finding in proofread(text, ".md").findings] == ["1197"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"(x + 1)(x + 3)/2 = -(-x^2 - 5x - 3)/2", "-(-x^2 - 4*x - 3)/2"),
        (r"\sin(x)(x + 2) = x\sin(x) + 3\sin(x)", "x*sin(x) + 2*sin(x)"),
        (r"(x + 1)(x - 1) + 4x = x^2 - 1", "x^2 - 1 + 4*x"),
    ],
)
def test_the_one_wrong_part_is_found_at_any_depth(line, expected):
    [finding] = proofread(f"$y = {line}$", ".md").findings
    assert finding.expected == expected
