"""The scores in the forms that the gradebooks of Canvas and Moodle import."""

from collections import Counter
from collections.abc import Sequence

from workbook.files.spreadsheet import as_csv
from workbook.marking.marks import MarkedStudent, plain_number

CANVAS_FILE, MOODLE_FILE = "canvas.csv", "moodle.csv"
# Canvas takes any row whose name holds these words for the assignment's own.
_POINTS_ROW = "Points Possible"


def settled(students: Sequence[MarkedStudent]) -> list[MarkedStudent]:
    """Returns those who have a name or an id, one score, and no response that waits."""
    known = [(one.student_id or one.email or one.student, one) for one in students]
    counts = Counter(who for who, _ in known)
    return [
        one
        for who, one in known
        if who and counts[who] == 1 and _POINTS_ROW not in (one.student or "") and not any(p.waits for p in one.parts)
    ]


def uploads(title: str, students: Sequence[MarkedStudent]) -> dict[str, bytes]:
    """Returns the files by name, or none if nobody has a name or an id."""
    if not any(one.student or one.student_id for one in students):
        return {}
    total = str(plain_number(max(one.total for one in students)))
    # Canvas needs these columns in this order. With no `ID` of its own it tries the other two, and then the name.
    canvas = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title], [_POINTS_ROW, "", "", "", "", total]]
    moodle = [["Name", "ID number", "Email address", title]]
    for one in settled(students):
        name, code, email, score = one.student or "", one.student_id or "", one.email or "", plain_number(one.score)
        canvas.append([name, "", code, email, "", str(score)])
        moodle.append([name, code, email, str(score)])
    return {CANVAS_FILE: as_csv(canvas, to_import=True), MOODLE_FILE: as_csv(moodle, to_import=True)}
