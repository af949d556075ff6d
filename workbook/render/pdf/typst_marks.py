"""Lists the digits, round brackets and signs that a formula prints, so that its Typst can be held to its LaTeX."""

import re
from functools import lru_cache

_STRING = r'"(?:[^"\\]++|\\.)*+"'
# A pattern that opens with a plain set is searched for much faster.
_MARK = re.compile(r"[-+=≈()\d][-+=≈()\d]*+(?:\.(?<=\d\.)\d[-+=≈()\d]*+)*+", re.ASCII)
# Outside a string, a bracket that is not escaped belongs to a call. Lengths are matched only to be passed over.
_PRINTED = re.compile(
    rf'(?s)[^#s"\\−≈0-9]*+(?:#h\([^)]*\)|size: #[0-9.]+|({_STRING}|\\[-+=()]|[−≈]|[0-9][0-9.]*+)|.|$)'
)
_COMMANDS = {r"\approx": "≈", r"\begin{pmatrix}": "(", r"\end{pmatrix}": ")"}


@lru_cache(maxsize=8192)
def marks_of_latex(latex: str) -> str:
    for command, mark in _COMMANDS.items():
        latex = latex.replace(command, mark)
    return _marks(latex, latex)


@lru_cache(maxsize=8192)
def marks_of_typst(source: str) -> str:
    return _marks("".join(_PRINTED.findall(source)), source)


def count_delimiters(source: str) -> int:
    """Counts the dollars that open or close maths."""
    parts = source.replace("\\\\", "").replace('\\"', "").replace("\\$", "").split('"')
    # Every other part is a string, but a last quotation mark with no partner opens none.
    return "".join(parts[:-1:2]).count("$") + parts[-1].count("$")


def _marks(printed: str, formula: str) -> str:
    marks = "".join(_MARK.findall(printed.replace("−", "-")))
    # LaTeX does not spell out a binomial coefficient's brackets.
    return marks.replace("(", "").replace(")", "") if r"\binom" in formula or "vec(delim" in formula else marks
