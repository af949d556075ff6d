"""Writes a QTI 1.2 package for Canvas, whose questions each take one number, one choice, some ticks or an essay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from hashlib import sha256
from html import escape

from workbook.exercise.steps import phrase
from workbook.exercise.tolerance import Window
from workbook.files.archive import zipped
from workbook.frozen import Frozen, replace
from workbook.render.quiz.view import FILES, Ask, Essay, Fragment, Menu, Numeric, Pool, Question, Ticks, numeral
from workbook.render.quiz.xml_templates import filled, one_line, self_styled
from workbook.render.text.plain_words import worded

_FOLDER = "files"
_FILES = f"%24IMS-CC-FILEBASE%24/{_FOLDER}/"
# Canvas is reported to round what is typed to this many places, and to turn a smaller answer into zero.
_PLACES_KEPT = 4
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_TITLE = 250
# Canvas replaces a text of over 16,384 characters with an apology, after it has lengthened its links.
_LONGEST_TEXT = 16_000
# Stands for the quiz's identifier until that is known. No text can hold it.
_UNNAMED = "\0"


class _Item(Frozen):
    """`right` has the indices of the right `options`."""

    type: str
    html: str
    feedback: str
    options: tuple[str, ...] = ()
    right: tuple[int, ...] = ()
    windows: tuple[Window, ...] = ()


class _Group(Frozen):
    """Canvas draws `drawn` of the items, and each is worth `points`."""

    title: str
    items: tuple[_Item, ...]
    drawn: int
    points: float


def qti_zip(title: str, pools: Sequence[Pool], language: str) -> bytes:
    title = one_line(title)[:_LONGEST_TITLE]
    groups = [group for pool in pools for group in _groups(pool, language)]
    questions = [question for pool in pools for question in pool.questions]
    files = {f"{_FOLDER}/{name}": data for q in questions for name, data in q.text.files + q.feedback.files}
    # Canvas overwrites what it has imported under the same identifier, so another quiz must have another.
    assessment = filled("qti/assessment", quiz=_UNNAMED, title=title, groups=groups, numeral=numeral)
    quiz = "q" + sha256(assessment).hexdigest()[:24]
    points = round(sum(group.drawn * group.points for group in groups), 2)
    members = {
        "imsmanifest.xml": filled("qti/manifest", quiz=quiz, files=files),
        f"{quiz}/{quiz}.xml": assessment.replace(_UNNAMED.encode(), quiz.encode()),
        f"{quiz}/assessment_meta.xml": filled("qti/settings", quiz=quiz, title=title, points=points),
    }
    return zipped(members | files)


def cautions(pools: Sequence[Pool]) -> Iterator[str]:
    for pool in pools:
        if max(len(_posed(question, ask)) for question in pool.questions for ask in question.asks) > _LONGEST_TEXT:
            yield (
                f"exercise {pool.number} has more text than the 16,384 characters that Canvas imports, so it may "
                "lose its question. Shorten its `intro` or its tables."
            )


def _groups(pool: Pool, language: str) -> Iterator[_Group]:
    """Yields a group for each part. A part that never varies has all its entries asked, and any other has one."""
    parts: defaultdict[str, list[tuple[Question, Ask]]] = defaultdict(list)
    for question in pool.questions:
        for ask in question.asks:
            parts[ask.letter].append((question, ask))
    # The points of a part that is left out go to the others.
    worth = {letter: asks[0][1].points for letter, asks in parts.items()}
    if not any(worth.values()):
        worth = dict.fromkeys(worth, Fraction(1))
    scale = pool.questions[0].points / sum(worth.values())
    for letter in sorted(parts, key=lambda letter: (len(letter), letter)):
        # Students see an item's title, so it does not name the variant.
        title, asks = worded(phrase("quiz.exercise", number=f"{pool.number}{letter}"), language), parts[letter]
        items = tuple(item for question, ask in asks for item in _items(question, ask, language))
        drawn = len(items) if len(asks) == 1 else 1
        points = round(float(worth[letter] * scale / drawn), 6)
        yield _Group(title, items, drawn, points)


def _items(question: Question, ask: Ask, language: str) -> Iterator[_Item]:
    feedback = _for_canvas(question.feedback)
    for row, gaps in enumerate(ask.rows, 1):
        for column, gap in enumerate(gaps, 1):
            html = _posed(question, ask)
            if len(ask.gaps) > 1:
                key = "quiz.cell" if len(ask.rows) > 1 else "quiz.entry"
                which = worded(phrase(key, row=row, column=column, size=len(gaps)), language)
                html += f"\n<p><strong>{escape(which)}</strong></p>"
            match gap:
                case Menu():
                    yield _Item("multiple_choice", html, feedback, gap.options, (gap.right,))
                case Ticks():
                    yield _Item("multiple_answers", html, feedback, gap.options, gap.right)
                case Essay():
                    yield _Item("essay", html, feedback)
                case Numeric():
                    typed = _within_reach(gap)
                    # Canvas scores every imported number as right, so known mistakes stay out.
                    windows = tuple(map(typed.as_typed, typed.right))
                    yield _Item("numerical", html + _scaling(typed, language), feedback, windows=windows)


def _posed(question: Question, ask: Ask) -> str:
    return f"{_for_canvas(question.text)}\n{ask.typing}<p>{ask.prompt}</p>"


def _for_canvas(fragment: Fragment) -> str:
    return self_styled(fragment.html).replace(FILES, _FILES)


def _within_reach(gap: Numeric) -> Numeric:
    """Raises the power of ten until what is typed has no more places than Canvas keeps."""
    if all((gap.as_typed(window).centre * 10**_PLACES_KEPT).denominator == 1 for window in gap.right):
        return gap
    return replace(gap, power=gap.places - _PLACES_KEPT)


def _scaling(gap: Numeric, language: str) -> str:
    if not gap.power:
        return ""
    power = f"10{str(gap.power).translate(_RAISED)}"
    words = worded(phrase("quiz.times-power", power=power, count=gap.places - gap.power), language)
    return f"\n<p><strong>{escape(words)}</strong></p>"
