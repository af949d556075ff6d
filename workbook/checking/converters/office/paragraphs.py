"""Turns a paragraph or a table of Word or PowerPoint into Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from workbook.checking.converters.office.equations import to_latex
from workbook.checking.converters.office.package import is_on, setting
from workbook.checking.converters.translation import UNREADABLE, as_words
from workbook.files.xml import Element, tag_of
from workbook.maths.notation.vocabulary import SUBSCRIPTS, SUPERSCRIPTS

# No chain of equalities goes on past this.
BREAK = "\n\n* * *\n\n"
_SCRIPTS = {"superscript": SUPERSCRIPTS, "subscript": SUBSCRIPTS}
_SMALL = {kind: {plain: small for small, plain in table.items()} for kind, table in _SCRIPTS.items()}
# What the Symbol font shows for each code. Word may add F000 to a code.
_SYMBOL = {character: character for character in " !%()+,./0123456789:;<=>[]|*-"} | dict(
    zip("abgdeqlmprstfwDS´¸×»¹£³±Ö¥°®Þ¢¼", "αβγδεθλμπρστφωΔΣ×÷⋅≈≠≤≥±√∞°→⇒′…", strict=True)
)
_SPACES = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_OPERATOR = r"\-−–+×·⋅*/÷=≈"
_ENDS_OPEN, _STARTS_OPEN = re.compile(rf"(?:[{_OPERATOR}]| x)\s*$"), re.compile(rf"\s*[{_OPERATOR}]| x ")
_TYPED_LATEX = re.compile(
    r"(\$\$[^$]{1,5000}\$\$|\\\(.{1,2000}?\\\)|\\\[.{1,5000}?\\\]|\$(?=[^$]{0,999}[\\^{])[^$]{1,999}\$(?!\d))",
    re.DOTALL,
)
# A wide gap parts two sums on one line.
_GAP = re.compile(rf"(?<=[^\s{_OPERATOR}.:;,])(?: *\t\s*| {{4,}})(?=[\d(])")
_TYPED_FRACTION = re.compile(r"(?<![A-Za-z)])([⁰¹²³⁴-⁹]+)[/⁄]([₀-₉]+)")
_EQUATION, _RELATION = re.compile(r"\\\(((?:(?!\\\)).)*)\\\)"), re.compile(r"=|\\approx|\\x?rightarrow")
_BAR = r"\vert "
_AS_TYPED = (
    (re.compile(r"\\(?:times|cdot|ast) "), "×"),
    (re.compile(r"\\div "), "÷"),
    (re.compile(r"\\frac\{(\d+)\}\{(\d+)\}"), r"(\1/\2)"),
    (re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}"), r"((\1)/(\2))"),
    (re.compile(r"\\sqrt\{([^{}]*)\}"), r"√(\1)"),
    (re.compile(r"\^\{([^{}]*)\}"), r"^(\1)"),
)


class _Piece(NamedTuple):
    """`kind` is words, superscript, subscript, maths, display or markdown."""

    kind: str
    text: str


_UNKNOWN = _Piece("markdown", f" {UNREADABLE}")


class Paragraphs:
    """`styles` has a document's styles by their ids. What cannot be read is counted in `unread`."""

    def __init__(self, unread: Counter[str], styles: Mapping[str, Element]) -> None:
        self._unread, self._styles = unread, styles

    def styled(self, element: Element, path: str) -> str | None:
        """Returns a setting of a paragraph or a run, which may come from its style or from one that it is based on."""
        name = setting(element, f"{tag_of(element)}Pr/{tag_of(element)}Style")
        value, seen = setting(element, path), set()
        while value is None and name and name in self._styles and name not in seen:
            seen.add(name)
            value, name = setting(self._styles[name], path), setting(self._styles[name], "basedOn")
        return value

    def markdown(self, *paragraphs: Element) -> str:
        found = (piece for paragraph in paragraphs for piece in self._pieces(paragraph) if piece.text)
        pieces = [
            _Piece(kind, (r" \\ " if kind == "display" else "").join(piece.text for piece in group))
            for kind, group in groupby(found, lambda piece: piece.kind)
        ]
        texts = ["", *(piece.text for piece in pieces), ""]
        text = "".join(_written(piece, texts[index], texts[index + 2]) for index, piece in enumerate(pieces))
        underlined = (run for one in paragraphs for run in within(one, "r") if _is_underlined(run))
        text += "\n__" * ("=" in text and next(underlined, None) is not None)
        return _TYPED_FRACTION.sub(lambda found: " " + found[0].translate(_FULL_SIZE), text).strip()

    def table(self, table: Element) -> list[str] | None:
        """Returns the text of each row of data or of aligned equations. A table that lays out paragraphs has none."""
        before = self._unread.copy()
        rows = [[text for cell in within(row, "tc") for text in self._cell(cell)] for row in within(table, "tr")]
        if not any("\n" in cell for row in rows for cell in row):
            if lines := _aligned(rows):
                return lines
            if len(rows) > 1 and len(rows[0]) > 1:
                lines = ["|".join(["", *(f" {cell.replace('|', _BAR)} " for cell in row), "\n"]) for row in rows]
                return [f"{lines[0]}{'|---' * len(rows[0])}|\n", *lines[1:]]
        self._unread.subtract(self._unread - before)
        return None

    def _cell(self, cell: Element) -> list[str]:
        lines = [line for line in map(self.markdown, within(cell, "p")) if line]
        text = "\n".join(re.sub(r"^\$\$([^\n]*)\$\$$", r"\\(\1\\)", line) for line in lines)
        if cell.find(".//{*}tbl") is not None or cell.find(".//{*}txbxContent") is not None:
            return ["\n"]
        span = setting(cell, "tcPr/gridSpan") or ""
        return [text, *[""] * (int(span) - 1 if re.fullmatch("[0-9]{1,2}", span) else 0)]

    def _pieces(self, element: Element, kind: str = "words", font: str = "") -> Iterator[_Piece]:
        for child in element:
            match tag := tag_of(child):
                case "r":
                    yield from self._pieces(child, self._height(child), _font(child))
                case "t" | "sym":
                    text = child.text or "" if tag == "t" else _coded(setting(child, "", "char") or "")
                    yield from _typed(text, kind, setting(child, "", "font") or font)
                case "oMath" if latex := to_latex(child):
                    yield _Piece("display" if tag_of(element) == "oMathPara" else "maths", latex)
                case "br" | "cr":
                    yield _Piece("markdown", "\n")
                case "tab" | "ptab" | "noBreakHyphen":
                    yield _Piece("words", _SPACES[tag])
                case "object" | "drawing" | "pict":
                    self._unread.update(unread_in(child))
                    if child.find("{*}anchor") is None and child.find(".//{*}txbxContent") is None:
                        yield _UNKNOWN
                case "instrText" | "fldSimple" if re.match(
                    r"(?i)\s*eq\b", setting(child, "", "instr") or child.text or ""
                ):
                    self._unread["EQ field"] += 1
                    yield _UNKNOWN
                case _ if tag not in ("oMath", "rt") and not tag.endswith("Pr"):
                    yield from self._pieces(child, kind, font)

    def _height(self, run: Element) -> str:
        strikes = (
            self.styled(run, "rPr/strike"),
            self.styled(run, "rPr/dstrike"),
            setting(run, "rPr", "strike") or None,
        )
        if any(map(is_on, strikes)):
            return "struck"
        # PowerPoint shifts the baseline, as a Word document that was made from a PDF does.
        shift = setting(run, "rPr", "baseline") or setting(run, "rPr/position") or ""
        is_shifted = (
            re.fullmatch(r"-?(?:[5-9]|[1-9]\d+)%?", shift) and len("".join(map(str, run.itertext())).strip()) <= 8
        )
        kind = self.styled(run, "rPr/vertAlign") or (is_shifted and ("subscript" if "-" in shift else "superscript"))
        return str(kind) if kind in _SCRIPTS else "words"


_FULL_SIZE = str.maketrans(SUPERSCRIPTS | SUBSCRIPTS | {"⁄": "/"})


def _aligned(rows: list[list[str]]) -> list[str]:
    """Reads a table with the equations' left sides in its first column, the rest in its second, and then remarks."""
    sides = [[found[1] if (found := _EQUATION.fullmatch(cell)) else "" for cell in [*row, "", ""][:2]] for row in rows]
    is_maths = all(row and (left or not row[0]) for row, (left, _) in zip(rows, sides, strict=True))
    is_paired = all(_RELATION.match(right) and not _RELATION.match(left) for left, right in sides if left and right)
    if not (is_maths and is_paired and any(_RELATION.match(right) for _, right in sides)):
        return []
    remarks = [cell for row, (_, right) in zip(rows, sides, strict=True) for cell in row[1 + bool(right) :] if cell]
    lines = [rf"{left} &{right} \\" + "\n" for left, right in sides]
    lines[0] = "$$\\begin{aligned}\n" + lines[0]
    lines[-1] = lines[-1].removesuffix("\\\\\n") + "\n\n".join(["\n\\end{aligned}$$", *remarks])
    return lines


def within(element: Element, *tags: str) -> Iterator[Element]:
    """Yields the outermost descendants with these names."""
    for child in element:
        yield from [child] if tag_of(child) in tags else within(child, *tags)


def unread_in(element: Element) -> Iterator[str]:
    """Names each thing in a drawing or an embedded object that may show a formula."""
    for found in within(element, "OLEObject", "oleObj", "blip", "imagedata", "relIds", "txbxContent"):
        program = setting(found, "", "ProgID") or setting(found, "", "progId") or ""
        if tag_of(found) in ("OLEObject", "oleObj"):
            yield (
                "MathType equation" if program.startswith(("Equation", "MathType", "DSEquation")) else "embedded object"
            )
        elif tag_of(found) != "txbxContent" and element.find("{*}OLEObject") is None:
            yield "SmartArt diagram" if tag_of(found) == "relIds" else "picture"


def _is_underlined(run: Element) -> bool:
    """An underline may be the bar of a fraction, which the checker knows as a rule below the line."""
    return setting(run, "rPr/u") not in (None, "none") or setting(run, "rPr", "u") not in (None, "", "none")


def _font(run: Element) -> str:
    return setting(run, "rPr/rFonts", "ascii") or setting(run, "rPr/latin", "typeface") or ""


def _coded(code: str) -> str:
    return chr(0xF000 + int(code[-2:], 16)) if re.fullmatch("[0-9A-Fa-f]{2,4}", code) else "\uf000"


def _typed(text: str, kind: str, font: str) -> Iterator[_Piece]:
    if kind == "struck":
        yield _UNKNOWN
    elif font != "Symbol" and not re.search("[\uf000-\uf0ff]", text):
        yield _Piece(kind, text)
    else:
        for character in text:
            is_coded = "\uf000" <= character <= "\uf0ff" or (font == "Symbol" and character <= "\xff")
            shown = _SYMBOL.get(chr(ord(character) % 256)) if is_coded else character
            yield _Piece(kind, shown) if shown and not font.startswith(("Wingdings", "Webdings", "MT ")) else _UNKNOWN


def _written(piece: _Piece, before: str, after: str) -> str:
    kind, text = piece
    if kind == "display":
        return f"\n$${text}$$\n"
    if kind == "maths":
        is_operand = _ENDS_OPEN.search(before[-20:]) or _STARTS_OPEN.match(after) or before[-1:].isdigit()
        leads_on = _ENDS_OPEN.search(text[-1]) and after.lstrip()[:1].isdigit()
        return ((is_operand or leads_on) and _as_typed(text, before)) or rf"\({text}\)"
    if kind in _SCRIPTS and (script := text.strip().replace("−", "-").replace("–", "-")):
        if script in ("st", "nd", "rd", "th", "o", "°", "º"):
            return script if len(script) > 1 else "°"
        small = [_SMALL[kind].get(character, "") for character in script]
        shown = "".join(small) if all(small) else f"{'^' if kind == 'superscript' else '_'}({as_words(script)})"
        return shown + " " * text[-1].isspace()
    if kind == "markdown":
        return text
    stretches = _TYPED_LATEX.split(text.replace("\xa0", " ").replace("\u200b", ""))
    return "".join(one if index % 2 else _GAP.sub("; ", as_words(one)) for index, one in enumerate(stretches))


def _as_typed(latex: str, before: str) -> str:
    """Writes an equation that is only a piece of a typed sum, such as its fraction, as the rest is written."""
    if re.search(r"\S\s*(?:=|\\approx)\s*\S", latex):
        return ""
    if before.rstrip()[-1:].isdigit():
        latex = re.sub(r"^\\frac\{(\d+)\}\{(\d+)\}", r" \1/\2", latex)
    latex = re.sub(r"(?<=\d)\\frac\{(\d+)\}\{(\d+)\}", r" \1/\2", latex)
    for pattern, typed in _AS_TYPED * 3:
        latex = pattern.sub(typed, latex)
    return "" if re.search(r"[\\{}]|[A-Za-z]", latex) else latex
