"""Writes Moodle XML: a category for each exercise, and in it a cloze question for each variant."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from math import lcm

from workbook.render.phrasebook import Phrasebook
from workbook.render.quiz_view import Ask, Gap, Menu, Pool, Question, numeral
from workbook.render.quiz_xml import filled, one_line, worded
from workbook.working.accepted import Window

# Moodle would take these for a gap, or for the mark that it leaves in place of one.
_OPENS_A_GAP = re.compile(r"\{(?=\d*:|#)")
# Moodle decodes the entities in a gap once before it uses the text as HTML.
_IN_A_GAP = str.maketrans({"&": "&amp;", "}": r"\}", "#": r"\#", "~": "&#126;", "\n": " "})
# A category's name has at most 255 characters, and escaping lengthens it.
_LONGEST_TITLE = 50


def moodle_xml(title: str, pools: Sequence[Pool], book: Phrasebook) -> bytes:
    # One slash would start a subcategory, and Moodle strips whatever looks like a tag.
    name = escape(one_line(title)[:_LONGEST_TITLE], quote=False).strip("/ ").replace("/", "//")
    return filled(
        "moodle/quiz",
        folder=f"$course$/{name}/" if name else "$course$/",
        pools=pools,
        cloze=_cloze,
        pool_name=lambda pool: worded(book, "exercise", number=f"{pool.number:02}"),
        name=lambda question: worded(book, "question", number=question.number, code=question.variant),
        base64=lambda content: b64encode(content).decode(),
    )


def _cloze(question: Question) -> str:
    # Weights are whole numbers, and each part is worth the same however many gaps it has.
    worth = lcm(*(len(ask.gaps) for ask in question.asks))
    return "\n".join([_inert(question.text.html), *(_ask(ask, worth // len(ask.gaps)) for ask in question.asks)])


def _ask(ask: Ask, weight: int) -> str:
    prompt, rows = _inert(ask.prompt), [[_gap(gap, weight) for gap in row] for row in ask.rows]
    if len(rows) > 1:
        cells = "".join(f"<tr>{''.join(f'<td>{gap}</td>' for gap in row)}</tr>" for row in rows)
        return f"<p>{prompt}</p><table><tbody>{cells}</tbody></table>"
    return f"<p>{prompt}&emsp;{', '.join(rows[0])}</p>"


def _gap(gap: Gap, weight: int) -> str:
    if isinstance(gap, Menu):
        options = ("=" * (index == gap.right) + _quoted(escape(word)) for index, word in enumerate(gap.options))
        return f"{{{weight}:MULTICHOICE:{'~'.join(options)}}}"
    # The first match wins, so a mistake that comes close to the right value costs nothing.
    right = [f"={_window(window)}" for window in gap.right]
    wrong = [f"%0%{_window(mistake.window)}#{_quoted(_inert(mistake.feedback))}" for mistake in gap.mistakes]
    return f"{{{weight}:NUMERICAL:{'~'.join(right + wrong)}}}"


def _window(window: Window) -> str:
    return f"{numeral(window.centre)}:{numeral(window.tolerance)}"


def _inert(html: str) -> str:
    return _OPENS_A_GAP.sub("&#123;", html)


def _quoted(html: str) -> str:
    return html.translate(_IN_A_GAP)
