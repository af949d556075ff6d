import pytest

from workbook.errors import InputError
from workbook.inputs.roster import read_roster


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return [(student.name, student.id) for student in read_roster(tmp_path / "class.csv")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("student,id\n李喆,007\n王小明,010\n", "utf-8-sig"),
        ("高等数学选课名单\r\n\r\n序号;学号;姓名\r\n1;007;李喆\r\n;;\r\n2;010;王小明\r\n", "gbk"),
        ("Name\tStudent ID\tEmail\n 李喆 \t007\t\n王小明\t010\t\n", "utf-16"),
        ('Last Name,First Name,ID\n李,喆,\'007\n王,小明,="010"\n', "utf-8"),
        ("Student,ID\n    Points Possible,\n李喆,007\n王小明,010\n", "utf-8"),
    ],
)
def test_rosters_as_they_are_saved_agree(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == [("李喆", "007"), ("王小明", "010")]


def test_a_name_is_joined_and_has_one_spelling(tmp_path):
    assert read(tmp_path, "surname,first_name\nde  Vries,Zoe\u0308\n") == [("Zo\xeb de Vries", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,id\nAda,7\n\nBo,8\nCy,7\n", "rows 2 and 5 both have the id `7`"),
        ("Ada\nBo\n", "no column holds the names"),
        ("name,id\n", "no students"),
        ("name,id\n,7\n", "row 2, column `name`: the name is missing"),
        ("name,id\nAda,2.0271E+11\n", "turned the id into"),
    ],
)
def test_a_faulty_roster_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=f"class.csv: .*{message}"):
        read(tmp_path, text)
