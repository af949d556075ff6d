"""Takes away how a response is laid out: its lines, its wrapping, the words that lead to it, and its unit."""

import re

from workbook.answers.grid import Grid

_WRAPPED = re.compile(r'="(.*)"|\\[(\[](.*)\\[)\]]|\\boxed\{(.*)\}|\*\*(.*)\*\*|["“`](.*)["”`]|(?:np\.)?array\((.*)\)')
_LEAD_IN = re.compile(
    r"(?:(?:the )?(?:answer|result|slope|value|it) is |it['’]s |about |approx(?:imately |\.? )|答案[为是]|约为?)+",
    re.IGNORECASE,
)
# A colon serves as `=` in `slope: 6`, but not in `tangent: y = 6x` or in a ratio.
_COLON = re.compile(r"(?:^|(?<=[,;] )|(?<=[,;]))([^\W\d]\w*) ?:(?= |-?\d)(?![^,;]*[=≈])")
_GOES_ON = re.compile(r"[-+*/=≈,;&(\[{]$|\\\\$|\\begin\{\w+\}$")
_CARRIES_ON = re.compile(r"[=≈)\]}]|\\end")


def on_one_line(cell: str, key: Grid) -> str:
    """Joins a cell's lines as a matrix's rows, a vector's entries or working, to suit the key's shape."""
    first, *rest = [" ".join(line.split()) for line in cell.splitlines() if line.strip()] or [""]
    if not key.flat and rest:
        first, *rest = (re.sub(r"^\|(.*)\|$", r"[\1]", line) for line in (first, *rest))
    text, has_rows = first, False
    for line in rest:
        is_bracketed_row = not key.flat and text[-1] in ")]" and line[0] in "(["
        if _GOES_ON.search(text) or _CARRIES_ON.match(line) or is_bracketed_row:
            text += f" {line}"
        else:
            text, has_rows = f"{text}; {line}", True
    if has_rows and not key.flat and not re.search(r"[\[(\\]", text):
        # Without its brackets a column would pass for a row.
        start = len(first) if first.endswith("*") else text.rfind("=") + 1
        return f"{text[:start]}[{text[start:].strip()}]"
    return text


def unwrapped(text: str) -> str:
    while found := _WRAPPED.fullmatch(text):
        text = found[found.lastindex or 0].strip()
    return text


def without_lead_in(text: str) -> str:
    if found := _LEAD_IN.match(text):
        text = text[found.end() :]
    return _COLON.sub(r"\1 =", text).rstrip("; ")


def without_unit(text: str, unit: str) -> str:
    """Drops the unit. A word may differ in capitals or be a plural, but a symbol such as mW may not."""
    word = f"(?i:{re.escape(unit.removesuffix('s'))}s?)" if len(unit) > 3 else re.escape(unit)
    return re.sub(rf"(?<=[\d)}}]) ?(?:{word}|\({word}\)|\\(?:text|mathrm)\{{ ?{word}\}})\.?$", "", text)
