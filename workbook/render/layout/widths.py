"""Estimates how wide text and LaTeX are when set, in ems, erring a little on the wide side."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from workbook.maths.notation.vocabulary import GREEK
from workbook.render.layout.view import GAP, Line, Maths

# The page templates give 17 cm to at most 11 pt type, which is 44 ems. The rest allows for a low estimate.
LINE_WIDTH = 42.0

_TOKEN = re.compile(r"(?<![\^_])\d[\d.]*|\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|\S")
_TALL = re.compile(r"\\(?:d?frac|begin|binom)")
_BETWEEN_SIDES = re.compile(r" (?:=|\\approx) ")
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_SCRIPT_SCALE, _BOLD_SCALE = 0.75, 1.13
_SIGNS = {"+", "-", r"\times"}
_RELATIONS = {"=", "<", ">", r"\approx", r"\neq", r"\leq", r"\geq", r"\leftarrow"}
_WIDTHS = {
    **dict.fromkeys("0123456789/", 0.5),
    **dict.fromkeys("()[]ijlt", 0.39),
    **dict.fromkeys((".", "'", "!", r"\lvert", r"\rvert"), 0.28),
    **dict.fromkeys((r"\left", r"\right", r"\Bigl", r"\Bigr"), 0.42),
    **dict.fromkeys((r"\hat", r"\bar", r"\tilde", r"\vec", r"\mathrm", r"\mathcal", r"\bigl", r"\bigr"), 0.1),
    **dict.fromkeys((r"\sqrt", r"\nabla", r"\infty", r"\quad", "m", "M", "W"), 1.0),
    **dict.fromkeys((r"\cdot", "w"), 0.74),
    **dict.fromkeys((r"\partial", r"\lVert", r"\rVert", *(f"\\{letter}" for letter in GREEK)), 0.62),
    **dict.fromkeys(_SIGNS, 1.23),
    **dict.fromkeys(_RELATIONS, 1.36),
    ",": 0.45,
}


@lru_cache(maxsize=4096)
def latex_width(latex: str) -> float:
    # Digits are all of one width, so formulas that differ only in them are measured once.
    return _width_of(latex.encode(errors="replace").translate(_ZEROS).decode())


@lru_cache(maxsize=4096)
def _width_of(latex: str) -> float:
    # A row's sides have each been measured already.
    if len(sides := _BETWEEN_SIDES.split(f" {latex}")) > 1:
        return sum(map(_width_of, map(str.lstrip, sides))) + _WIDTHS["="] * (len(sides) - 1)
    return _group_width(iter(_TOKEN.findall(latex)))


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    return text.count(GAP) + sum(
        1.0 if unicodedata.east_asian_width(c) in "WF" else 0.72 if c.isupper() or c in "mw" else 0.48 for c in text
    )


def line_width(line: Line) -> float:
    return sum([latex_width(run.latex) if isinstance(run, Maths) else text_width(run.text) for run in line.runs])


def depth(latex: str) -> int:
    """Returns how many lines the tallest matrix or stack in a formula takes."""
    return 1 + max([part.count(r"\\") for part in latex.split(r"\end")])


def is_tall(latex: str) -> bool:
    return bool(_TALL.search(latex))


def line_depth(line: Line) -> int:
    return max([1, *[depth(run.latex) for run in line.runs if type(run) is Maths]])


def _group_width(tokens: Iterator[str]) -> float:
    """Measures up to the end of a group or a matrix. Anything else is a matrix of one cell."""
    rows, previous = [[0.0]], "("
    for token in tokens:
        if token[0].isdigit():
            rows[-1][-1] += _WIDTHS["0"] * len(token) - (_WIDTHS["0"] - _WIDTHS["."]) * token.count(".")
        elif token != "-" and token in _WIDTHS:
            rows[-1][-1] += _WIDTHS[token]
        elif token == "}" or token.startswith(r"\end"):
            break
        elif token == "&":
            rows[-1].append(1.0)
        elif token == r"\\":
            rows.append([0.0])
        elif token == "-" and (previous in ("(", ",", "&", r"\\") or previous in _RELATIONS):
            rows[-1][-1] += 0.78
        else:
            rows[-1][-1] += _atom_width(token, tokens)
        previous = token
    if len(rows) == 1:
        return sum(rows[0])
    return sum(max(row[index] for row in rows if index < len(row)) for index in range(max(map(len, rows))))


def _atom_width(token: str, tokens: Iterator[str]) -> float:
    if token in _WIDTHS:
        return _WIDTHS[token]
    if token == "{":
        return _group_width(tokens)
    if token in ("^", "_"):
        return _SCRIPT_SCALE * _atom_width(next(tokens, " "), tokens) + 0.05
    if token in (r"\mathbf", r"\boldsymbol"):
        return _BOLD_SCALE * _atom_width(next(tokens, " "), tokens) + 0.2
    if token in (r"\frac", r"\dfrac", r"\binom"):
        return max(_atom_width(next(tokens, " "), tokens), _atom_width(next(tokens, " "), tokens)) + 0.3
    if token.startswith(r"\begin"):
        return _group_width(tokens) + 2.0
    if token.startswith("\\"):
        return 0.46 * len(token) - 0.2
    return 0.82 if token.isupper() else 0.57
