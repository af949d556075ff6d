"""What the characters of maths fonts stand for."""

import re
import unicodedata
from functools import lru_cache

from workbook.checking.converters.pdf.atoms import Kind

UNKNOWN = "\ufffd"
RELATIONS = frozenset("=≈≠<>≤≥⩽⩾≡∼≃≅≐∝∈∉⊂⊆≪≫→←⇒⇐⇔↔↦⟹⟺⟶⟵≔≜")
OPERATORS = frozenset("+−-–±∓×·⋅∙∗*÷/⊙⊗∘∪∩")
OPENING, CLOSING = frozenset("([{⌊⌈⟨"), frozenset(")]}⌋⌉⟩")
BARS = frozenset("|‖")
BIG_OPERATORS = frozenset("∑∏∫∬∭∮⋃⋂")
BRACES = frozenset("⏟⏞")
# The straight parts of tall signs, and what each set of ends makes.
EXTENDERS = frozenset("⎜⎟⎢⎥⎪⎮⎨⎬")
ASSEMBLED = {"⎛⎝": "(", "⎞⎠": ")", "⎡⎣": "[", "⎤⎦": "]", "⎧⎩": "{", "⎫⎭": "}", "⌠⌡": "∫", "⎷": "√", "": "|"}
ASSEMBLED |= {"⎣": "⌊", "⎦": "⌋", "⎡": "⌈", "⎤": "⌉", "|": "|", "‖": "‖"}
PIECES = EXTENDERS | frozenset("".join(ASSEMBLED))
ACCENTS = {
    mark: command
    for command, marks in {
        r"\hat": "ˆ^\u0302",
        r"\bar": "¯ˉ‾\u0304\u0305",
        r"\tilde": "˜\u0303",
        r"\vec": "\u20d7\u20d1",
        r"\dot": "˙\u0307",
        r"\ddot": "¨\u0308",
        r"\check": "ˇ´˘\u030c",
    }.items()
    for mark in marks
}
# How a sign is written in LaTeX, where it is not as itself. Any sign that is not here is unreadable.
LATEX = {sign: sign for sign in RELATIONS | OPERATORS | OPENING | CLOSING | BARS | set(",.;:!?'…∞∂∇⊤°，")}
_COMMANDS = r"""
{\{ }\} %\% $\$ ⟨\langle ⟩\rangle ∑\sum ∏\prod ∫\int ∬\iint ∭\iiint ∮\oint ⋃\bigcup ⋂\bigcap ′' ’' ″'' ±\pm ∓\mp
∘\circ ∪\cup ∩\cap ⊗\otimes ≡\equiv ∼\sim ≃\simeq ≅\cong ≐\doteq ∝\propto ∈\in ∉\notin ⊂\subset ⊆\subseteq ≪\ll ≫\gg
⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↔\leftrightarrow ↦\mapsto ⟹\implies ⟺\iff ⟶\longrightarrow ⟵\longleftarrow
≔:= ≜\triangleq ⋯\cdots ⋮\vdots ⋱\ddots ∀\forall ∃\exists ∴\therefore ∵\because ✓\checkmark ⊥\perp ≈\approx ×\times
·\cdot ⋅\cdot ÷\div −- –- ≠\ne ≤\le ≥\ge →\to ←\leftarrow ⊙\odot
"""
LATEX |= {pair[0]: pair[1:] + " " * pair[-1].isalpha() for pair in _COMMANDS.split()}

# TeX's font of large signs has no Unicode, so these are in the order of its codes.
_EXTENSION = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/?()()[]⌊⌋⌈⌉{}⟨⟩/?()[]⌊⌋⌈⌉{}⟨⟩/?/?⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪?"
    "⎝⎠⎜⎟⟨⟩??∮∮??????∑∏∫⋃⋂???∑∏∫⋃⋂?????ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√⎷⎮⎮???⏞⏞⏟⏟??"
).replace("?", UNKNOWN)
# The signs of its other maths fonts whose names PDFium does not know.
_TEX_SIGNS = dict(zip("06jkhi\x0e>\x0cbcde'", "′\u0338|‖⟨⟩∘⊤⊙⌊⌋⌈⌉≃", strict=True))
_TEX_LETTERS = {"`": "ℓ", "\x0f": "ϵ", "'": "φ"}
# The Symbol font as Word and MathType embed it, from U+F020, and Adobe's private codes for parts of brackets.
_SYMBOL = (
    " !∀#∃%&?()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_?αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
    + "?" * 33
    + "??′≤/∞?????↔←?→?°±″≥×∝∂•÷≠≡≈…???????⊗??∩∪???⊂⊆∈∉?∇???∏√⋅???⇔⇐?⇒??⟨???∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪?⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
).replace("?", UNKNOWN)
_PRIVATE = dict(enumerate("⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xF8EB))
_SAME = dict(zip("∣∥〈〉〈〉∆µΩ◦＝＋－⁄∕\ue020", "|‖⟨⟩⟨⟩ΔμΩ∘=+−//\u0338", strict=True))
_STYLES = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BOLD": "mathbf"}


class Font:
    """What a font's name tells of it."""

    def __init__(self, name: str, *, is_slanted: bool) -> None:
        def has(pattern: str) -> bool:
            return bool(re.search(pattern, name.rpartition("+")[2], re.IGNORECASE))

        self.name = name
        self.is_symbol = has("^Symbol")
        self.is_extension = has(r"^(cm|tx|px|eu|mt|ntx|newtx|newpx)ex(\d|s|x|$)|MathExtension|Math-Extension")
        self.has_letters = has(r"^cmmi|MathItalic|^r?[nt]?[tp]xb?mi|^R?MTMI|KaTeX_Math|MJX.*-B?I$|Jax_Math|^eur|MI\d*$")
        self.is_bold = has(r"bold|^cmb|^cmmib|^cmssbx|^sf[bs]x|-Medi|xbmi|MJX.*-BI?$|black")
        self.is_italic = is_slanted or has(r"ital|obli|-it|^(cm|sf)(bx)?(ti|sl)")
        self.is_code = has(r"mono|code|courier|consol|menlo|^(cm|sf|tx)tt|NimbusMon|typewriter")
        self.style = "mathbb" if has("msbm|_AMS|^dsrom|^bbm") else ""
        self.style = self.style or "mathcal" * has(r"^cmb?sy|MathSymbols|[tp]xsy|rsfs|^eus|Calig")
        self.is_maths = self.is_extension or self.has_letters or bool(self.style) or has("math|KaTeX|MJX")
        self.own_codes = _TEX_SIGNS if has("^cmb?sy|MathSymbols") else _TEX_LETTERS if has("^cmmi|MathItalic") else {}
        self.is_picture = has(r"^l(ine|circle)w?\d|^xy|dingbat|wingding")


@lru_cache(maxsize=4096)
def meaning(code: int, is_unmapped: bool, font: Font) -> tuple[Kind, str]:
    """Says what a glyph is. `is_unmapped` means that `code` is the font's own, and not Unicode."""
    if font.is_extension and code < len(_EXTENSION) and (is_unmapped or chr(code) not in "()[]{}|/"):
        return "sign", _EXTENSION[code]
    if is_unmapped and code < 0x80 and chr(code) in font.own_codes:
        code, is_unmapped = ord(font.own_codes[chr(code)]), False
    if is_unmapped or font.is_picture or code > 0x10FFFF or 0xD800 <= code < 0xE000:
        return "sign", UNKNOWN
    is_symbol = font.is_symbol and 0 <= code - 0xF020 < len(_SYMBOL)
    char = _SYMBOL[code - 0xF020] if is_symbol else _PRIVATE.get(code, chr(code))
    char = _SAME.get(char, char)
    name = unicodedata.name(char, "")
    if is_styled := name.startswith(("MATHEMATICAL", "DOUBLE-STRUCK", "SCRIPT CAP", "PLANCK")):
        char = unicodedata.normalize("NFKC", char)
    if "0" <= char <= "9":
        return "number", char
    if char in ACCENTS or not char.isalpha():
        return "sign", char if char.isprintable() or char.isspace() else UNKNOWN
    style = next((command for word, command in _STYLES.items() if is_styled and word in name), font.style)
    if not style and font.is_bold and font.has_letters:
        style = "mathbf"
    if is_styled or style or font.has_letters or name.startswith("GREEK"):
        return "letter", rf"\{style}{{{char}}}" if style else char.replace("ℓ", r"\ell ")
    return "word", char
