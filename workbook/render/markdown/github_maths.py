"""Rewrites LaTeX so that it survives GitHub, which reads a page as Markdown before it looks for maths.

Each spelling also means the same to MathJax, KaTeX and pandoc, which are given the formula untouched.
"""

import re

# An indented line starts no list or quotation, and a display's own rows are not indented.
_INDENT = "    "
# Markdown takes the backslash from these, and no name for them is known everywhere. A bare % would hide all after it.
_LOOKALIKES = {r"\%": "％", r"\#": "＃", r"\&": "＆", r"\_": "＿", r"\$": "＄", "`": "‘"}
_SPACES = dict.fromkeys((r"\,", r"\:", r"\;", r"\>", "~"), "\\ ") | {r"\!": ""}
_NAMES = {r"\{": "lbrace", r"\}": "rbrace", r"\|": "Vert", "|": "vert", "*": "ast", "<": "lt", ">": "gt"}
_IN_MATHS = _LOOKALIKES | _SPACES | {sign: f"\\{name} " for sign, name in _NAMES.items()}
_IN_WORDS = _LOOKALIKES | _SPACES | {r"\{": "｛", r"\}": "｝", "|": "∣", "*": "∗", "<": "＜"}
_GROUP = r"\{(?:\\.|[^\\{}]|\{(?:\\.|[^\\{}]|\{[^{}]*\})*\})*+\}"
_PIECE = re.compile(
    rf"(?P<words>\\(?:text(?:bf|it|rm|sf|tt|up|normal)?|mbox){_GROUP})|\\begin\{{array\}}\{{[^{{}}]*\}}"
    r"|(?P<row>\\\\(?!\n)(?:\[[^\]]*\])? ?)|(?P<sign>\\[^A-Za-z ]|[|*<>~`])(?P<space> ?)"
)
_PIECE_OF_WORDS = re.compile(r"\$(?P<maths>[^$]*)\$|\\.|[|*<~`]")
# Without a space after them, these could open emphasis, a link, an entity or an emoji.
_OPENER = re.compile(r"(?<=\W)_(?! )|\](?=\()|&(?=#?\w+;)|:(?=[\w+-]+:)")
_OPENS_A_BLOCK = re.compile(r"[-+] |\d+[.)]( |$)|[-=]+$")


def has_rows(latex: str) -> bool:
    return r"\\" in latex


def inline_maths(latex: str) -> str:
    safe = _safe(latex, "\\cr ", nested=False)
    # A space may not come before the closing dollar.
    return f"${safe}{{}}$" if safe.endswith("\\ ") else f"${safe.strip()}$"


def displayed_maths(latex: str) -> str:
    """GitHub keeps the two backslashes that end a row only at the end of a line."""
    safe = _safe(latex, f"\\\\\n{_INDENT}", nested=True)
    safe = safe + "{}" if safe.endswith("\\ ") else safe.strip()
    return f"$$\n{_INDENT * bool(_OPENS_A_BLOCK.match(safe))}{safe}\n$$"


def _safe(latex: str, row_end: str, *, nested: bool) -> str:
    """With `nested`, words may hold formulas between dollars. Along a line, those would end the formula around them."""

    def in_words(piece: re.Match[str]) -> str:
        if piece["maths"] is None:
            return _IN_WORDS.get(piece[0], piece[0])
        inner = inline_maths(piece["maths"])
        return inner if nested else rf"}}{inner[1:-1]}\text{{"

    def in_maths(piece: re.Match[str]) -> str:
        if piece["words"]:
            return _PIECE_OF_WORDS.sub(in_words, piece[0])
        if piece["row"]:
            return row_end
        if (spelled := _IN_MATHS.get(piece["sign"])) is None:
            return piece[0]
        # What is dropped may have been all that ended a command's name.
        if not spelled and latex[piece.end() :][:1].isalpha():
            return " "
        return spelled if spelled.endswith(" ") else spelled + piece["space"]

    return _OPENER.sub(r"\g<0> ", _PIECE.sub(in_maths, latex))
