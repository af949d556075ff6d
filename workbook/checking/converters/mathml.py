"""Turns presentation MathML into LaTeX that looks the same. What it shows counts, and not what it is annotated with."""

import re

from docutils.utils.math.unichar2tex import uni2tex_table

from workbook.checking.converters.flow import line_mark
from workbook.checking.converters.translation import UNREADABLE
from workbook.files.xml import Element, tag_of
from workbook.maths.notation.vocabulary import FUNCTIONS

# lxml counts the lines of HTML no further.
_LAST_LINE = 65_535
_SIGNS = {code: tex for code, tex in uni2tex_table.items() if not 0x300 <= code < 0x370} | str.maketrans(
    {sign: f"\\{sign}" for sign in "{}%$#&_"}
    | dict.fromkeys("\u200b\u2061\u2064\ufe00", "")
    | {"\u2062": " ", "\u2063": ",", "\\": r"\backslash ", "~": r"\sim ", "–": "-", "′": "'", "″": "''", "‴": "'''"}
    | {"∣": "|", "∥": r"\|", "‖": r"\|", "·": r"\cdot ", "µ": r"\mu ", "∆": r"\Delta ", "√": "√", "°": r"^\circ "}
    | {"ℎ": "h", "ⅆ": "d", "ⅇ": "e", "ⅈ": "i", "〈": r"\langle ", "〉": r"\rangle ", "\u0338": UNREADABLE}
)
_FONTS = {"bold": "mathbf", "bold-italic": "boldsymbol", "double-struck": "mathbb", "script": "mathcal"}
_FONTS |= {"fraktur": "mathfrak", "normal": "mathrm"}
_ACCENTS = {"^ˆ\u0302": "hat", "¯‾_―−–-\u0304\u0305\u0332": "bar", "~˜∼\u0303": "tilde", "→⇀\u20d7": "vec"}
_ACCENTS |= {"˙.\u0307": "dot", "¨\u0308": "ddot", "⏞︷": "overbrace", "⏟︸": "underbrace"}
_ACCENT = {sign: name for signs, name in _ACCENTS.items() for sign in signs}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_ROWS = {"math", "mrow", "mstyle", "mpadded", "mtd"}
_OPERATORS = {*FUNCTIONS, "lim", "sup", "inf", "gcd", "arg", "dim", "ker", "Pr"} - {"sqrt", "binom", "root"}
_TAKES_LIMITS = re.compile(r"\\(?:sum|prod|i+nt|oint|big[a-z]+|lim|max|min|sup|inf|Sigma|(?:under|over)brace)\b")
_ENCLOSURES = {"box": "boxed", "roundedbox": "boxed", "circle": "boxed", "top": "overline", "bottom": "underline"}
_WIDTH = re.compile(r"(\d*\.?\d+)(em|ex|pt|px|cm|in)")
_EMS = {"em": 1, "ex": 0.43, "pt": 0.1, "px": 0.06, "cm": 2.8, "in": 7.2}
_GAPS = ((1, r"\quad "), (0.4, r"\;"), (0.1, r"\,"), (0, ""))
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", r"\|\|": "Vmatrix", r"\{": "cases"}
_TIDYING = (
    # Editors cut a word into its letters, and a number at its point.
    (re.compile(r"(?:\\mathrm\{[A-Za-z]\}){2,}"), lambda m: _word("".join(re.findall(r"\{(.)", m[0])))),
    (re.compile(r"(?<=[\d.,])\\text\{([.,]?\d+(?:[.,]\d+)*)"), r"\1\\text{"),
    (re.compile(r"(?<!\\)(?:\\ ){4,}"), r"\\quad "),
    # Between two signs, half an em may part two equations.
    (
        re.compile(
            r"(=(?:[^=&\\]|\\[^\\]){0,300}?[\d})])\\;(?=(?:\0\d+;)?(?!\\text|\\times|\\cdot|\\approx)[\w\\(](?:[^=&\\]|\\[^\\]){0,300}=)"
        ),
        r"\1\\unreadable ",
    ),
)


def line_of(element: Element) -> int | None:
    line: object = element.sourceline
    return line if isinstance(line, int) and line < _LAST_LINE else None


def to_latex(math: Element) -> str:
    latex = _latex(math)
    for pattern, replacement in _TIDYING:
        latex = pattern.sub(replacement, latex)
    return latex


def _latex(element: Element) -> str:
    tag, children = tag_of(element), [child for child in element if tag_of(child)]
    if tag in ("mi", "mn", "mo", "mtext", "ms"):
        return UNREADABLE if children else _token(element, tag)
    if tag in ("semantics", "maction"):
        return _latex(children[0]) if children else ""
    if tag in ("mphantom", "none", "maligngroup", "malignmark"):
        return ""
    if tag == "mspace":
        width = _WIDTH.match(element.get("width", ""))
        ems = float(width[1]) * _EMS[width[2]] if width else 0
        return r"\\ " if element.get("linebreak") == "newline" else next(gap for least, gap in _GAPS if ems >= least)
    if tag == "mtable":
        return _table(element, children)
    parts = [_latex(child) for child in children]
    if tag in _ROWS:
        return UNREADABLE if (element.text or "").strip() else _row(parts)
    if tag == "mfenced":
        opener, closer = (element.get(*edge).translate(_SIGNS) for edge in (("open", "("), ("close", ")")))
        # The last separator serves for any that are missing.
        signs = [sign.translate(_SIGNS) for sign in "".join(element.get("separators", ",").split())] or [""]
        inside = "".join(signs[min(n, len(signs)) - 1] * bool(n) + part for n, part in enumerate(parts))
        return _row([opener, inside, closer])
    if tag == "msqrt":
        return rf"\sqrt{{{_row(parts)}}}"
    if tag == "menclose":
        notation = element.get("notation", "")
        return rf"\{'cancel' if 'strike' in notation else _ENCLOSURES.get(notation, UNREADABLE[1:])}{{{_row(parts)}}}"
    if tag == "mroot" and len(parts) == 2:
        return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
    if tag == "mfrac" and len(parts) == 2:
        has_no_bar = re.fullmatch(r"0[.0]*[a-z]*", element.get("linethickness", ""))
        return rf"\{'atop' if has_no_bar else 'frac'}{{{parts[0]}}}{{{parts[1]}}}"
    if tag in _SCRIPTS and len(parts) == len(_SCRIPTS[tag]) + 1:
        return _scripted(tag, parts, "".join(children[1].itertext()).strip())  # type: ignore[arg-type]
    return UNREADABLE


def _token(element: Element, tag: str) -> str:
    text = re.sub(r"[ \t\r\n]+", " ", element.text or "")
    if tag == "mtext" and "\u2063" in text:
        # This is KaTeX's negative space, as in 10,\!000.
        return ""
    mark = line_mark(line) if (line := line_of(element)) else ""
    word = text.strip().strip("\u2061")
    if tag != "mtext" and len(word) > 1 and word.isascii() and word.isalpha():
        return _word(word)
    if re.search(r"[A-Za-z]{2}|[一-鿿]" if tag != "mtext" else "[A-Za-z一-鿿]", text):
        return r"\text{" + re.sub(r"[{}\\$%]", lambda sign: sign[0].translate(_SIGNS), text).replace("\xa0", " ") + "}"
    latex = text.replace("\xa0", "\0").translate(_SIGNS).replace("\0", r"\ ")
    font = _FONTS.get(element.get("mathvariant", "")) if word.isalpha() else None
    if font and (word.isascii() or font != "mathrm"):
        return rf"\{font}{{{latex}}}"
    return mark + latex if tag == "mn" or word in ("=", "≈") else latex


def _word(word: str) -> str:
    return rf"\{word} " if word in _OPERATORS else r"\bmod " if word == "mod" else rf"\mathrm{{{word}}}"


def _row(parts: list[str]) -> str:
    """Joins the parts, and makes one thing of a stack and the brackets round it."""
    parts = ["", *filter(None, parts), ""]
    for index in range(1, len(parts) - 1):
        opener, part, closer = parts[index - 1 : index + 2]
        if part.startswith(r"\atop") and opener + closer == "()":
            parts[index - 1 : index + 2] = "", r"\binom" + part.removeprefix(r"\atop"), ""
        elif (table := re.fullmatch(r"\\begin\{(?:array\}\{c*|aligned)\}(.*)\\end\{\w+\}", part)) and (
            name := _MATRICES.get(opener + closer)
        ):
            parts[index - 1 : index + 2] = "", rf"\begin{{{name}}}{table[1]}\end{{{name}}}", ""
    return "".join(parts)


def _scripted(tag: str, parts: list[str], sign: str) -> str:
    base, *scripts = parts
    if tag in ("mover", "munder") and (accent := _ACCENT.get(sign[:1] if len(set(sign)) == 1 else "")):
        return rf"\{'underline' if (tag, accent) == ('munder', 'bar') else accent}{{{base}}}"
    placed = dict(zip(_SCRIPTS[tag], scripts, strict=True))
    if tag.startswith(("mover", "munder")) and not _TAKES_LIMITS.match(base):
        if base.strip() in (r"\rightarrow", r"\longrightarrow"):
            below = f"[{placed['_']}]" if "_" in placed else ""
            return rf"\xrightarrow{below}{{{placed.get('^', '')}}}"
        for mark, script in placed.items():
            base = rf"\{'under' if mark == '_' else 'over'}set{{{script}}}{{{base}}}"
        return base
    # A script sits on the last thing in its base, as a reader sees it, unless that has such a script already.
    if not base or (base.endswith("}") and not base.startswith((r"\under", r"\over")) and _SCRIPTS[tag][-1] in base):
        base = f"{{{base}}}"
    return base + "".join(part if set(part) == {"'"} else f"{mark}{{{part}}}" for mark, part in placed.items())


def _table(table: Element, rows: list[Element]) -> str:
    cells = [[_latex(cell) for cell in row if tag_of(cell)][tag_of(row) == "mlabeledtr" :] for row in rows]
    body = r" \\ ".join(" & ".join(row) for row in cells)
    width, rules = max(map(len, cells), default=0), table.get("columnlines", "").split()
    if re.search(r"=|\\approx", body) and not any(row[1:2] and row[1].rpartition(";")[2] == "=" for row in cells):
        return rf"\begin{{aligned}}{body}\end{{aligned}}"
    columns = "".join("c|" if rules[n : n + 1] not in ([], ["none"]) else "c" for n in range(width))
    return rf"\begin{{array}}{{{columns}}}{body}\end{{array}}"
