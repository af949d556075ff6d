"""A folder that is built and marked more than once keeps its papers and its marks."""

import csv
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

import workbook

PRODUCT = """
[[exercise]]
kind = "custom"
prompt = "Find teh product of <<a>> and <<b>>."
values = { a = { from = 11, to = 9999 }, b = { from = 11, to = 9999 } }
formulas = [{ formula = "p = a b", say = "Multipy." }]
"""
CHOICE = """
[[exercise]]
kind = "choice"
prompt = "Which is teh prime?"
right = "sevn"
wrong = ["four", "six", "eight", "nine"]
"""
NORM = '[[exercise]]\nkind = "norm"\nvector = [30, 40]\np = [1]\n'
SPEC = PRODUCT + CHOICE + NORM
CLASS = "name,id\nAnn,001\nBob,002\nCy,003\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def build(spec=SPEC, folder="out", roster=CLASS, **options):
    Path("quiz.toml").write_text(spec)
    if roster:
        Path("class.csv").write_text(roster)
    workbook.build("quiz.toml", folder, **{"formats": "md", "roster": roster and "class.csv"} | options)
    return stored(folder)["variants"]


def stored(folder="out"):
    return json.loads(Path(folder, "answers.json").read_bytes())


def answers(paper):
    return {part["label"]: part["answer"] for exercise in paper["exercises"] for part in exercise["parts"]}


def typed(papers, by="id", name="typed.csv", **instead):
    field = {"id": "student_id", "student": "student", "variant": "id"}[by]
    rows = [{by: paper[field]} | answers(paper) | instead.get(paper["student"] or "", {}) for paper in papers]
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return name


def shares(table, **options):
    return [one.score / one.total for one in workbook.grade("out", table, **options).students]


def gradebook():
    rows = csv.DictReader(Path("marks/gradebook.csv").read_text(encoding="utf-8-sig").splitlines())
    return {row["student"]: row["score"] for row in rows}


def test_each_folder_has_a_secret_seed_and_keeps_it():
    first = build()
    assert list(map(answers, build(folder="guess"))) != list(map(answers, first))
    assert build() == build(student="002") == first
    assert build(roster=CLASS + "Di,004\n", student="Di") == build(
        folder="whole", roster=CLASS + "Di,004\n", seed=stored()["seed"]
    )
    assert not Path("out/earlier").exists()


def test_only_answers_json_has_the_seed():
    workbook.grade("out", typed(build(formats="md,tex,html,docx,moodle,qti"))).write("marks")
    seed = str(stored()["seed"]).encode()
    assert len(seed) > 12
    for path in (*Path("out").rglob("*.*"), *Path("marks").rglob("*.html")):
        if path.suffix in (".zip", ".docx"):
            with zipfile.ZipFile(path) as archive:
                assert not any(seed in archive.read(name) for name in archive.namelist())
        elif path.is_file():
            assert (seed in path.read_bytes()) == (path.name == "answers.json")


def test_wording_steers_no_draw():
    mended = SPEC.replace("teh", "the").replace("sevn", "seven").replace("Multipy", "Multiply")
    before, after = build(seed=3), build(mended, "other", seed=3, lang="zh")
    assert list(map(answers, before)) == list(map(answers, after))


def test_an_inserted_twin_and_a_mended_typo_leave_the_others_as_they_were():
    before = build(PRODUCT + CHOICE)
    twins = PRODUCT.replace("Find teh product", "What is the area with sides") + CHOICE.replace("teh prime", "odd")
    after = build(twins + (PRODUCT + CHOICE).replace("teh", "the"))
    assert [list(answers(one).values()) for one in before] == [list(answers(one).values())[2:] for one in after]


def test_a_folder_of_the_first_release_keeps_its_papers():
    shutil.copy(Path(__file__).parent / "first-release.json", "old.json")
    before = json.loads(Path("old.json").read_bytes())["variants"]
    workbook.build("old.json", "out")
    for spec in (SPEC.replace("teh", "the"), SPEC.replace("teh", "a").replace("sevn", "seven")):
        assert list(map(answers, build(spec))) == list(map(answers, before))
    assert "easy to guess" in workbook.build("quiz.toml", "out", roster="class.csv", formats="md").notes[-1]


EDITS = {
    "seed": (SPEC, {"seed": 5}),
    "range": (SPEC.replace("from = 11", "from = 500"), {}),
    "inserted": (NORM.replace("30", "31") + SPEC, {}),
    "removed": (PRODUCT + CHOICE, {}),
    "reordered": (NORM + CHOICE + PRODUCT, {}),
    "another roster": (SPEC, {"roster": "name,id\nDi,104\n"}),
    "no roster": (SPEC, {"roster": None}),
}


@pytest.mark.parametrize("edit", EDITS)
def test_papers_that_were_handed_out_before_a_rebuild_are_still_marked(edit):
    papers = build(seed=1)
    build(EDITS[edit][0], **EDITS[edit][1])
    for by in ("id", "student", "variant"):
        assert shares(typed(papers, by)) == [1, 1, 1]
    workbook.build("out/earlier/1/answers.json", "again")
    assert stored("again")["variants"] == papers


def test_drafts_do_not_hinder_marking_the_last_build():
    build(roster=None)
    for spec, options in EDITS.values():
        build(spec, **{"seed": 2} | options)
    papers = build(SPEC.replace("9999", "999"))
    graded = workbook.grade("out", typed(papers, Cy={"1": "1", "2": "", "3": "2"}))
    assert [(one.score, one.total) for one in graded.students] == [(3, 3), (3, 3), (0, 3)]
    assert graded.students[2].parts[0].answer == answers(papers[2])["1"]
    assert graded.notes == ()


def test_where_the_answers_do_not_show_the_paper_the_instructor_says():
    old, new = build(PRODUCT * 2, seed=1), build(PRODUCT * 2, seed=2)
    table = typed([old[0], new[1], old[2]], Cy={"1": "1", "2": "1"})
    graded = workbook.grade("out", table)
    assert [(one.student, one.score) for one in graded.students] == [("Ann", 2), ("Bob", 2)]
    assert any("no marks for row 4" in note and "--edition 2" in note for note in graded.notes)
    assert shares(table, edition=1) == [1, 0, 0]
    with pytest.raises(workbook.InputError, match="no edition 3"):
        shares(table, edition=3)


def test_a_draft_that_asked_for_fewer_places_is_not_preferred_for_accepting_more():
    spec = '[[exercise]]\nkind = "descent"\nf = "x^2 + y^2"\nstart = [1, 2]\nrate = "1/6"\nsteps = 1\nfigures = false\n'
    build(spec + "decimals = 2")
    build(spec)
    Path("typed.csv").write_text('id,1\n001,"(0.67, 1.33)"\n')
    with pytest.raises(workbook.InputError, match="--edition 2"):
        shares("typed.csv")


def test_a_corrected_key_is_the_same_paper():
    papers = build(PRODUCT.replace("a b", "a + b"))
    build(PRODUCT)
    assert shares(typed(papers, **products(papers))) == [1, 1, 0]


def test_a_changed_data_file_is_another_paper():
    spec = 'figures = false\n[[exercise]]\nkind = "fit"\ndata = "d.csv"\n'
    Path("d.csv").write_text("x,y\n1,2\n2,3\n3,7\n")
    papers = build(spec)
    Path("d.csv").write_text("x,y\n1,2\n2,4\n3,17\n")
    build(spec)
    build(spec)
    assert shares(typed(papers)) == [1, 1, 1]
    assert workbook.build("out/earlier/1/answers.json", "again").notes[1:] == ()


def test_other_students_keep_their_files_and_dropped_variants_their_marks():
    papers = build()
    build(roster="name,id\nDi,104\n")
    numbered = build(roster=None, variants=3)
    build(roster=None)
    assert all(Path("out", paper["files"][one]["md"]).is_file() for paper in papers for one in ("sheet", "key"))
    assert shares(typed(numbered, "variant")) == [1, 1, 1]


def test_a_namesake_is_not_marked_on_the_paper_of_one_who_left():
    _, second = build(roster="name\nBo\nBo\n", seed=1)
    build(roster="name\nBo\n")
    assert shares(typed([second], "student")) == [1]


def test_a_misspelt_name_is_not_marked_on_the_paper_of_a_forgotten_roster():
    papers = build()
    build(roster=None)
    papers[2]["student"] = "Sy"
    assert shares(typed(papers, "student")) == [1, 1]


def test_later_marks_join_the_earlier_ones():
    papers = build()
    workbook.grade("out", typed(papers[:2], Bob={"3": "1"})).write("marks")
    workbook.grade("out", typed(papers[2:])).write("marks")
    assert gradebook() == {"Ann": "3", "Bob": "2", "Cy": "3"}
    workbook.grade("out", typed(papers[1:2], "student")).write("marks")
    assert gradebook() == {"Ann": "3", "Bob": "3", "Cy": "3"}
    assert len(list(Path("marks/feedback").iterdir())) == 3
    assert "Ann 001" in Path("marks/summary.html").read_text(encoding="utf-8")


def test_marks_that_cannot_be_joined_are_not_overwritten():
    papers = build()
    workbook.grade("out", typed(papers)).write("marks")
    with pytest.raises(workbook.InputError, match="marks here are for the papers in"):
        workbook.grade("exam", typed(build(folder="exam"))).write("marks")
    # The first release kept no marks.json.
    Path("marks/marks.json").unlink()
    with pytest.raises(workbook.InputError, match="marks of 2 other students"):
        workbook.grade("out", typed(papers[2:])).write("marks")
    workbook.grade("out", typed(papers)).write("marks")
    assert len(gradebook()) == 3


def test_students_who_share_a_name_or_a_variant_keep_their_own_marks():
    build(NORM, roster=None, variants=2)
    for rows in ("01,Bo,70", "02,Bo,1\n01,Al,70"):
        Path("typed.csv").write_text(f"variant,student,1\n{rows}\n")
        written = workbook.grade("out", "typed.csv").write("marks")
    assert len([path for path in written if path.parent.name == "feedback"]) == 3


def test_a_damaged_answers_file_is_replaced_only_by_force_and_the_seed_outlasts_it():
    papers = build()
    build(PRODUCT)
    Path("out/answers.json").write_text("{")
    with pytest.raises(workbook.InputError, match="edited"):
        build()
    assert build(force=True) == papers


def test_one_student_in_a_new_folder_is_pointed_to_a_reprint():
    build()
    [note] = workbook.build("quiz.toml", "copy", roster="class.csv", student="Ann", formats="md").notes
    assert "has new numbers" in note


def letters(papers, text, folder="out"):
    """Reads off each printed sheet the letter of an option."""
    sheets = (Path(folder, paper["files"]["sheet"]["md"]).read_text() for paper in papers)
    return {
        paper["student"]: {"1": re.search(rf"(\w)\*\*\) {text}\b", sheet)[1]}
        for paper, sheet in zip(papers, sheets, strict=True)
    }


MISKEYED = CHOICE.replace('"sevn"', '"nine"').replace('"eight", "nine"', '"None of the above", "sevn"')
KEYED = CHOICE.replace('"eight"', '"None of the above"')
CORRECTIONS = {
    "swapped": [KEYED],
    "listed anew": [KEYED.replace('"four", "six"', '"six", "four"')],
    "with typos mended": [KEYED.replace("teh", "the").replace("sevn", "seven")],
    "twice": [MISKEYED.replace('"nine"', '"0"').replace('"four"', '"nine"').replace('"0"', '"four"'), KEYED, KEYED],
    "with an option replaced": [KEYED.replace("six", "ten")],
}


@pytest.mark.parametrize("edit", CORRECTIONS)
def test_a_corrected_option_earns_the_marks_on_the_papers_that_were_handed_out(edit):
    papers = build(MISKEYED, seed=1)
    right, mistaken = letters(papers, "sevn"), letters(papers, "nine")
    for spec in CORRECTIONS[edit]:
        assert letters(build(spec), "nine") == mistaken
    assert shares(typed(papers, **right)) == [1, 1, 1]
    assert shares(typed(papers, **mistaken)) == [0, 0, 0]


def test_a_correction_that_moves_fixed_options_is_not_settled_by_a_mistaken_class():
    order, roster = "order = [1, 2, 3, 4, 5]", CLASS + "Di,004\nEd,005\n"
    papers = build(MISKEYED + order, roster=roster)
    right, mistaken = letters(papers, "sevn"), letters(papers, "nine")
    build(KEYED + order, roster=roster)
    with pytest.raises(workbook.InputError, match="--edition"):
        shares(typed(papers, **mistaken))
    assert shares(typed(papers, **mistaken | {"Ann": right["Ann"]}), edition=1) == [1, 0, 0, 0, 0]


def test_a_replaced_option_is_still_read_from_the_old_paper():
    papers = build(CHOICE)
    build(CHOICE.replace("sevn", "eleven").replace("six", "ten"))
    assert shares(typed(papers, Ann={"1": "sevn"}, Bob={"1": "six"})) == [1, 0, 1]


def products(papers):
    values = {paper["student"]: paper["exercises"][0]["given"]["values"] for paper in papers}
    return {name: {"1": pair["a"] * pair["b"]} for name, pair in values.items() if name != "Cy"}


@pytest.mark.parametrize("roster", [CLASS, "name,id\nDi,104\n"])
def test_a_corrected_formula_reaches_earlier_papers_and_other_sections(roster):
    papers = build(PRODUCT.replace("a b", "a + b"))
    build(PRODUCT.replace("teh", "the"), roster=roster)
    assert shares(typed(papers, **products(papers))) == [1, 1, 0]


@pytest.mark.parametrize("first", [("product", "sum"), ("a b", "a + b")])
def test_a_question_that_becomes_another_in_two_builds_stays_on_record(first):
    papers = build(PRODUCT)
    build(PRODUCT.replace(*first))
    build(PRODUCT.replace("product", "sum").replace("a b", "a + b"))
    assert shares(typed(papers)) == [1, 1, 1]


def test_a_missing_column_does_not_show_that_an_earlier_and_shorter_paper_was_given():
    short, long = build(), build(SPEC + NORM.replace("30", "31"))
    with pytest.raises(workbook.InputError, match="--edition 2"):
        shares(typed(short))
    assert shares(typed(short), edition=1) == shares(typed(long)) == [1, 1, 1]
    assert shares(typed(build())) == [1, 1, 1]


def test_a_class_is_not_given_0_against_a_folder_that_was_deleted_and_built_again():
    papers = build(PRODUCT * 3 + NORM)
    shutil.rmtree("out")
    build(PRODUCT * 3 + NORM)
    with pytest.raises(workbook.InputError, match="of 9 answers, 0 fit"):
        shares(typed(papers))
    assert any("other papers" in note for note in workbook.grade("out", typed(papers[:2])).notes)
    assert shares(typed(papers), edition=1) == [0.25] * 3


def test_a_section_whose_ids_are_other_students_needs_its_own_folder():
    papers = build()
    with pytest.raises(workbook.InputError, match="001 is Ann's"):
        build(roster="name,id\nDi,001\nEd,002\n")
    assert stored()["variants"] == papers
    build(roster="name,id\nAnn Lee,001\nBob Ray,002\nSimon,003\n")
    build(roster="name,id\nDi,001\nEd,002\n", force=True)


def test_empty_rows_and_missing_columns_take_no_marks_away():
    papers = build()
    workbook.grade("out", typed(papers[:2], Bob={"3": "1"})).write("marks")
    empty = dict.fromkeys("123", "")
    workbook.grade("out", typed(papers, Ann=empty, Bob=empty)).write("marks")
    assert gradebook() == {"Ann": "3", "Bob": "2", "Cy": "3"}
    Path("part.csv").write_text("id,3\n002,70\n003,1\n")
    workbook.grade("out", "part.csv").write("marks")
    assert gradebook() == {"Ann": "3", "Bob": "3", "Cy": "2"}


def test_solve_does_not_show_the_numbers_of_a_build_with_no_seed():
    [paper] = build('[[exercise]]\nkind = "normal-equation"\n[[exercise]]\nkind = "metrics"', roster=None)
    solved = [json.loads(workbook.solve(one["kind"]).render("json"))["given"] for one in paper["exercises"]]
    assert solved != [one["given"] for one in paper["exercises"]]


def test_an_option_that_is_right_only_among_new_ones_corrects_nothing():
    spec = '[[exercise]]\nkind = "choice"\nprompt = "Which is largest?"\nright = "{}"\nwrong = ["{}", "5"]'
    papers = build(spec.format(9, 7))
    build(spec.format(7, 3))
    assert shares(typed(papers), edition=1) == [1, 1, 1]


def test_a_row_that_is_marked_under_a_former_name_is_not_said_to_be_unmarked():
    papers = build()
    build(roster="name,id\nSimon,003\n")
    graded = workbook.grade("out", typed(papers[2:], "student"))
    assert [one.score for one in graded.students] == [3]
    assert not any("not marked" in note for note in graded.notes)


def test_the_next_quiz_in_the_same_folder_does_not_replace_the_marks_of_the_last():
    workbook.grade("out", typed(build('title = "Week 1"' + SPEC))).write("marks")
    workbook.grade("out", typed(build('title = "Week one"' + SPEC))).write("marks")
    papers = build('title = "Week 2"' + PRODUCT.replace("9999", "999"))
    with pytest.raises(workbook.InputError, match="marks here are for `Week one`"):
        workbook.grade("out", typed(papers)).write("marks")
    assert gradebook() == {"Ann": "3", "Bob": "3", "Cy": "3"}
