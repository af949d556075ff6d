"""The student or numbered variant that gets each paper: its code, its file name, and how it is found by name."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from hashlib import sha256

from workbook.building.students.roster import Student, tidied
from workbook.errors import InputError
from workbook.frozen import Frozen

# With no vowels a code spells no word, and a letter first keeps a spreadsheet from reading a number in it.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_SIGNS = _LETTERS + "23456789"
_CODE_LENGTH = 8
_LONGEST_HINT = 30
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_RESPELLED = str.maketrans("øłđðħıŧŋəɗɓƙ", "olddhitnedbk") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})
_ALIKE = 0.75


class Recipient(Frozen):
    """A student or a numbered variant that gets a paper."""

    code: str
    student: str | None = None
    student_id: str | None = None
    email: str | None = None

    @property
    def file_stem(self) -> str:
        """The id and name in plain letters, and then the code, which makes it unique and no device's name."""
        plain = unicodedata.normalize("NFKD", f"{self.student_id or ''} {self.student or ''}").casefold()
        hint = "-".join(re.findall("[a-z0-9]+", plain.translate(_RESPELLED).encode("ascii", "ignore").decode()))
        return f"{hint[:_LONGEST_HINT].rstrip('-')}-{self.code}".lstrip("-")

    def __str__(self) -> str:
        return f"{self.student} ({self.student_id or self.code})" if self.student else f"variant {self.code}"


def numbered_recipients(count: int) -> list[Recipient]:
    # The width does not follow the class's size, so that a larger class renames no paper.
    return [Recipient(f"{number:02}") for number in range(1, count + 1)]


def named_recipients(students: Sequence[Student]) -> list[Recipient]:
    recipients: dict[str, Recipient] = {}
    for student in students:
        first, *rest = sha256(student.identity.encode()).digest()[:_CODE_LENGTH]
        code = _LETTERS[first % len(_LETTERS)] + "".join(_SIGNS[byte % len(_SIGNS)] for byte in rest)
        if code in recipients:
            raise InputError(
                f"{recipients[code]} and {student.name} get the same code by chance. Add a letter to one's id."
            )
        recipients[code] = Recipient(code, student.name, student.id, student.email)
    return list(recipients.values())


def find_recipient(recipients: Sequence[Recipient], wanted: str) -> int:
    """Returns the index of the one recipient with this id, or else this code, or else this name."""
    wanted = tidied(wanted)
    found = (
        [index for index, recipient in enumerate(recipients) if recipient.student_id == wanted]
        or [index for index, recipient in enumerate(recipients) if recipient.code == wanted.lower().zfill(2)]
        or [
            index
            for index, recipient in enumerate(recipients)
            if recipient.student and recipient.student.casefold() == wanted.casefold()
        ]
    )
    if len(found) > 1:
        choices = ", ".join(recipients[index].student_id or recipients[index].code for index in found)
        raise InputError(f"{len(found)} students are called `{wanted}`. Give --student one of {choices}.")
    if not found:
        cure = (
            "Give an id, a full name or a variant's code."
            if recipients[0].student
            else f"Add --roster, or give a number from 1 to {len(recipients)}."
        )
        raise InputError(f"there is no student `{wanted}`. {cure}")
    return found[0]


def plain_name(name: str) -> str:
    """Gives `Núñez, Ana` and `Ana Nunez` one spelling."""
    plain = re.sub("[\u0300-\u036f'’‘ʼ`]", "", unicodedata.normalize("NFKD", name).casefold())
    words = re.findall(r"[^\s,.‐–-]+", plain)
    return "".join(words) if re.fullmatch(r"[\u3400-\u9fff ]+", plain) else " ".join(sorted(words))


def is_same_name(one: str, other: str) -> bool:
    """Whether two names may be one student's, if either is shortened or slightly misspelt."""
    one, other = plain_name(one), plain_name(other)
    shorter, longer = sorted((one.split(), other.split()), key=len)
    is_shortened = all(any(a.startswith(b) or b.startswith(a) for b in longer) for a in shorter)
    return is_shortened or SequenceMatcher(None, one, other).ratio() >= _ALIKE
