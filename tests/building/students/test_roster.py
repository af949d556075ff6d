import pytest

from workbook.building.students.roster import read_roster
from workbook.errors import InputError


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


@pytest.mark.parametrize(
    "text",
    [
        # Canvas, in English and in Spanish
        "Student,ID,SIS User ID,SIS Login ID,Quiz (12)\n,,,,Manual Posting\n    Points Possible,,,,10\n"
        'Ann Ash,4411,007,ann@example.org,\n"Student, Test",4499,,x,\n',
        "Student,ID,SIS User ID,SIS Login ID\nPuntos posibles,,,\nAnn Ash,4411,007,ann@example.org\n"
        f"Estudiante de prueba,4499,,{'3f' * 20}\n",
        # Moodle, Blackboard, Gradescope and Microsoft Forms
        "First name,Last name,ID number,Institution,Email address\nAnn,Ash,007,,ann@example.org\n",
        "Last Name,First Name,Username,Student ID\nAsh,Ann,ann@example.org,007\nOrr_PreviewUser,Di,orr_previewuser,\n",
        "First Name,Last Name,SID,Email\nAnn,Ash,007,ann@example.org\n",
        "ID,Start time,Email,Name,Your name,Student ID Number,Email2\n1,9:00,anonymous,,Ann Ash,007,ann@example.org\n",
        "Name,student,学号 Student ID,E-mail\n,Ann Ash,007,ann@example.org\n",
    ],
)
def test_exports_give_the_students_own_id_and_email(tmp_path, text):
    assert read(tmp_path, text) == [("Ann Ash", "007")]
    [student] = read_roster(tmp_path / "class.csv")
    assert (student.email, student.identity) == ("ann@example.org", "id 007")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Ольга Соколова", "Дмитрий Волков", "Наталья Морозова"]),
        ("cp1250", ["Łukasz Wiśniewski", "Małgorzata Dąbrowska", "Paweł Żak"]),
        ("cp1252", ["José García", "Zoë Müller", "François Lefèvre"]),
        ("cp949", ["최지우", "정하은", "강도윤"]),
        ("cp932", ["田中花子", "高橋ゆうき", "伊藤健"]),
        ("big5", ["張家豪", "劉怡君", "吳承翰"]),
        ("gb18030", ["王伟", "李娜", "张敏"]),
    ],
)
def test_names_are_read_in_their_own_encoding(tmp_path, encoding, names):
    assert read(tmp_path, "\n".join(["name", *names]), encoding) == [(name, None) for name in names]
