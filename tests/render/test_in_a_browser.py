import workbook


def test_a_web_sheet_fits_a_phone_and_axe_finds_nothing_serious(tmp_path, open_page, axe_findings):
    spec = tmp_path / "quiz.toml"
    spec.write_text('title = "Quiz"\n[[exercise]]\nkind = "normal-equation"\n')
    workbook.build(spec, tmp_path / "out", formats="html")
    page = open_page(tmp_path / "out" / "sheet.html", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert axe_findings(page) == []
    page.evaluate("document.body.append(document.createElement('input'))")
    assert [rule for rule, _ in axe_findings(page)] == ["label"]
