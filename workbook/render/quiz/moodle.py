"""Writes Moodle XML: a category for each exercise, and in it a question for each different variant.

Numbers and menus share a cloze question. A select-all or open part is a question, and has a category, of its own.
"""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from html import escape
from math import gcd, lcm

from markupsafe import Markup

from workbook import limits
from workbook.errors import first_few
from workbook.exercise.steps import phrase
from workbook.exercise.tolerance import Window
from workbook.frozen import Frozen, replace
from workbook.maths.rounding import significant
from workbook.render.quiz.view import Ask, Essay, Gap, Menu, Numeric, Pool, Question, Ticks, numeral
from workbook.render.quiz.xml_templates import filled, one_line, self_styled
from workbook.render.text.plain_words import worded

# Moodle would take the first for a gap, or for the mark that it leaves in place of one. Its MathJax filter turns
# every tag between a pair of braces into text.
_TROUBLING_BRACE = re.compile(r"\{(?=\d*:|#|[^}<]*+(?:<|$))")
# Moodle's emoticon filter is on by default, and would show the label of part (h) as a heart.
_SMILEYS = ":-) :) :-D ;-) :-/ V-. :-P :-p B-) ^-) 8-) :o) :-( :( 8-. :-I :-X 8-o P-| 8-[ xx-P |-. }-]"
_SMILEY = re.compile("|".join([r"\((?:[hny ]|grr|heart|martin)\)", *map(re.escape, _SMILEYS.split())]))
# Moodle decodes the entities in a gap once before it uses the text as HTML.
_IN_A_GAP = str.maketrans({"&": "&amp;", "}": r"\}", "#": r"\#", "~": "&#126;", "\n": " "})
# Moodle would take a label's own = or % for its grade, and a last backslash would join it to the next label.
_AT_AN_END = re.compile(r"^[=%]|\\$")
# A category's name has at most 255 characters, and escaping lengthens it.
_LONGEST_TITLE = 50
_SMALLEST = Fraction(1, 10**9)
_DIGITS_KEPT = 14
# The column that holds a question's mark has five digits before the point.
_HEAVIEST = 99_999
_OPENING, _CLOSING = b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n', b"</quiz>\n"


class _Item(Frozen):
    """One of Moodle's questions. `choices` are the boxes to tick, each with the percentage that it earns."""

    type: str
    name: str
    html: str
    question: Question
    points: float | None = None
    choices: tuple[tuple[str, str], ...] = ()


def moodle_files(title: str, pools: Sequence[Pool], language: str) -> dict[str, bytes]:
    """Returns moodle.xml, and moodle-2.xml and so on for what would make it too large to upload."""
    # One slash would start a subcategory, and Moodle strips whatever looks like a tag.
    name = escape(one_line(title)[:_LONGEST_TITLE], quote=False).strip("/ ").replace("/", "//")
    folder = f"$course$/{name}/" if name else "$course$/"
    bodies = [bytearray()]
    for category, items in (category for pool in pools for category in _categories(pool, language)):
        heading = filled("moodle/category", path=_cdata(folder + category))
        for place, item in enumerate(items):
            xml = filled("moodle/question", item=item, cdata=_cdata, inert=_inert, base64=b64encode)
            if bodies[-1] and sum(map(len, (_OPENING, bodies[-1], heading, xml, _CLOSING))) > limits.MOODLE_FILE_BYTES:
                bodies.append(bytearray())
            # Each file names its own categories, so they can be imported in any order.
            bodies[-1] += xml if place and bodies[-1] else heading + xml
    return {
        f"moodle-{number}.xml" if number > 1 else "moodle.xml": _OPENING + body + _CLOSING
        for number, body in enumerate(bodies, 1)
    }


def upload_notes(files: Mapping[str, bytes]) -> Iterator[str]:
    if len(names := list(files)) > 1:
        rest = names[1] if len(names) == 2 else f"{names[1]} to {names[-1]}"
        yield f"many sites take no upload over 2 MB, so the quiz goes on in {rest}. Import all {len(names):,} files."
    if large := [name for name in names if len(files[name]) > limits.MOODLE_FILE_BYTES]:
        yield (
            f"one question with its data and pictures is over 2 MB, in {first_few(large, 3)}. "
            "If Moodle refuses the upload, use fewer rows or pictures, or ask for a higher limit."
        )


def _categories(pool: Pool, language: str) -> Iterator[tuple[str, list[_Item]]]:
    items: defaultdict[str, list[_Item]] = defaultdict(list)
    for question in pool.questions:
        alone = [ask for ask in question.asks if isinstance(ask.gaps[0], Ticks | Essay)]
        if shared := tuple(ask for ask in question.asks if ask not in alone):
            name = worded(phrase("quiz.question", number=question.number, code=question.variant), language)
            notes = (escape(worded(phrase("quiz.apart", letter=ask.letter), language)) for ask in alone)
            html = _cloze(replace(question, asks=shared), language) + "".join(f"\n<p>{_inert(n)}</p>" for n in notes)
            items[""].append(_Item("cloze", name, html, question))
        for ask in alone:
            items[ask.letter].append(_alone(question, ask, language))
    for letter in sorted(items, key=lambda letter: (len(letter), letter)):
        yield worded(phrase("quiz.exercise", number=f"{pool.number:02}{letter}"), language), items[letter]


def _alone(question: Question, ask: Ask, language: str) -> _Item:
    name = worded(phrase("quiz.question", number=f"{question.number}{ask.letter}", code=question.variant), language)
    html, points = _inert(f"{question.text.html}\n<p>{ask.prompt}</p>"), round(float(ask.points), 7)
    if not isinstance(gap := ask.gaps[0], Ticks):
        return _Item("essay", name, html, question, points)
    gains, losses = _shares(len(gap.right)), _shares(len(gap.options) - len(gap.right))
    choices = (
        (word, next(gains) if place in gap.right else f"-{next(losses)}") for place, word in enumerate(gap.options)
    )
    return _Item("multichoice", name, html, question, points, tuple(choices))


def _shares(count: int) -> Iterator[str]:
    """Splits 100 into grades that Moodle lists. Those are the even shares of up to 10, and 5."""
    for place in range(count):
        yield f"{100 / count:.7g}" if count <= 10 else "10" if place < 20 - count else "5"


def _cdata(html: str) -> Markup:
    """Moodle drops the space between two entities, so HTML that is escaped for XML would run words together."""
    return Markup(f"<![CDATA[{self_styled(html).replace(']]>', ']]&gt;')}]]>")


def _cloze(question: Question, language: str) -> str:
    question = replace(question, asks=tuple(map(_within_reach, question.asks)))
    lines = [_inert(question.text.html), _inert(question.typing)]
    if any(isinstance(gap, Numeric) and gap.power for ask in question.asks for gap in ask.gaps):
        lines.append(f"<p>{escape(worded(phrase('quiz.before-power'), language))}</p>")
    return "\n".join([*filter(None, lines), *map(_ask, question.asks, _weights(question.asks))])


def _weights(asks: Sequence[Ask]) -> list[int]:
    """Returns whole numbers for each part's gaps, which give the parts the proportions of their points."""
    points = [ask.points for ask in asks] if any(ask.points for ask in asks) else [Fraction(1)] * len(asks)
    shares = [worth / len(ask.gaps) for worth, ask in zip(points, asks, strict=True)]
    unit = Fraction(gcd(*(share.numerator for share in shares)), lcm(*(share.denominator for share in shares)))
    return [int(share / max(unit, Fraction(sum(points), _HEAVIEST))) for share in shares]


def _within_reach(ask: Ask) -> Ask:
    """A number with a long run of zeros is hard to type, and Moodle's allowance for floats could take it for 0."""

    def raised(gap: Gap) -> Gap:
        if isinstance(gap, Numeric) and not gap.power and 0 < abs(gap.right[0].centre) < _SMALLEST:
            return replace(gap, power=-significant(gap.right[0].centre, gap.places).adjusted())
        return gap

    return replace(ask, rows=tuple(tuple(map(raised, row)) for row in ask.rows))


def _ask(ask: Ask, weight: int) -> str:
    prompt, rows = _inert(ask.prompt), [[_gap(gap, weight) for gap in row] for row in ask.rows]
    if len(rows) > 1:
        cells = "".join(f"<tr>{''.join(f'<td>{gap}</td>' for gap in row)}</tr>" for row in rows)
        return f"<p>{prompt}</p><table><tbody>{cells}</tbody></table>"
    return f"<p>{prompt}&emsp;{', '.join(rows[0])}</p>"


def _gap(gap: Gap, weight: int) -> str:
    if isinstance(gap, Menu):
        words = (_AT_AN_END.sub(lambda sign: f"&#{ord(sign[0])};", _quoted(_inert(escape(w)))) for w in gap.options)
        options = ("=" * (index == gap.right) + word for index, word in enumerate(words))
        return f"{{{weight}:MULTICHOICE:{'~'.join(options)}}}"
    assert isinstance(gap, Numeric)
    # The first match wins, so a mistake that comes close to the right value costs nothing.
    right = [f"={_window(gap.as_typed(window))}" for window in gap.right]
    wrong = [f"%0%{_window(gap.as_typed(one.window))}#{_quoted(_inert(one.feedback))}" for one in gap.mistakes]
    power = f" × 10<sup>−{gap.power}</sup>" if gap.power else ""
    return f"{{{weight}:NUMERICAL:{'~'.join(right + wrong)}}}{power}"


def _window(window: Window) -> str:
    """Moodle would round a long centre itself, and so move the window off the key's value."""
    kept = Fraction(significant(window.centre, _DIGITS_KEPT))
    return f"{numeral(kept)}:{numeral(window.tolerance + abs(kept - window.centre))}"


def _inert(html: str) -> str:
    """Spells as entities the signs that Moodle would act on. A browser, and so MathJax, still reads the same text."""
    return _SMILEY.sub(lambda face: f"{face[0][:-1]}&#{ord(face[0][-1])};", _TROUBLING_BRACE.sub("&#123;", html))


def _quoted(html: str) -> str:
    return html.translate(_IN_A_GAP)
