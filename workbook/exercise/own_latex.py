"""Checks an instructor's LaTeX, so that every format can set it and none can be made to run it."""

import re
from functools import lru_cache
from itertools import accumulate

from math_core import LatexError, LatexToMathML

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.exercise.markup import Latex
from workbook.maths.notation.vocabulary import SUBSCRIPTS, SUPERSCRIPTS

_CONVERTER = LatexToMathML(fancy_error=False)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\^\^|[%#${}]")
# math-core knows these. They would define commands in TeX, or need more than one formula to mean anything.
_REFUSED = re.compile(
    r"\\(?:[gex]?def|(?:future)?let|global|long|(?:new|renew|provide)command|Declare\w+|expandafter|noexpand"
    r"|(?:end)?csname|if(?!f$)\w*|(?:eq)?ref|label|tag|nonumber|notag)|\^\^"
)
_DISPLAY_ENVIRONMENT = re.compile(r"\\(begin|end) *\{(align|gather|equation|multline)\*?\}")
# math-core knows these names, but LaTeX or GitHub does not.
_STANDARD = {rf"\{letter}": rf"\mathbb{{{letter}}}" for letter in "NZQRC"}
_STANDARD |= {rf"\arg{end}": rf"\mathop{{\arg\{end}}}" for end in ("min", "max")}
_STANDARD |= {r"\bm": r"\boldsymbol", r"\mathscr": r"\mathcal", r"\coloneqq": ":=", r"\lt": "<", r"\gt": ">"}
_SCRIPTS = {"^": SUPERSCRIPTS, "_": SUBSCRIPTS}
# Words are matched only to be passed over.
_SCRIPT_RUN = re.compile(r"\\text\w*\{[^{}]*\}|" + "|".join(f"[{''.join(marks)}]+" for marks in _SCRIPTS.values()))
_TAG = re.compile(r"<(/?)[^<>]*(?<!/)>")
_SHOWN = 60


def read_latex(source: str, *, displayed: bool) -> Latex:
    latex = " ".join(source.split())
    with errors_in(f"the formula `{latex[:_SHOWN]}{'…' * (len(latex) > _SHOWN)}`"):
        return Latex(_checked(latex, displayed))


def _checked(latex: str, displayed: bool) -> str:
    if not latex or len(latex) > limits.FORMULA_CHARACTERS:
        raise InputError(f"it must have from 1 to {limits.FORMULA_CHARACTERS:,} characters.")
    if not latex.isprintable():
        raise InputError("it has an invisible character. Type it again, with the text in single quotes.")
    tokens = _TOKEN.findall(latex)
    if len(tokens) > limits.OWN_FORMULA_COMMANDS:
        raise InputError(f"it has more than {limits.OWN_FORMULA_COMMANDS} commands and braces. Split it.")
    for token in tokens:
        if token in "%#$":
            raise InputError(f"`{token}` cannot stand in a formula. For the sign itself, write `\\{token}`.")
        if _REFUSED.fullmatch(token) or _is_unknown(token):
            raise InputError(f"`{token}` cannot be used here. Write it out with LaTeX's standard maths commands.")
    latex = _TOKEN.sub(lambda token: _STANDARD.get(token[0], token[0]), latex)
    latex = _SCRIPT_RUN.sub(_as_script, latex)
    # These would open a display inside a display.
    latex = _DISPLAY_ENVIRONMENT.sub(lambda it: f"\\{it[1]}{{{'aligned' if it[2] == 'align' else 'gathered'}}}", latex)
    if displayed and r"\\" in latex and r"\begin" not in latex:
        name = "aligned" if re.search(r"(?<!\\)&", latex) else "gathered"
        latex = rf"\begin{{{name}}} {latex} \end{{{name}}}"
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=displayed)
    except LatexError as error:
        raise InputError(f"{str(error).partition(': ')[2].rstrip('.')}. Correct its LaTeX.") from None
    if max(accumulate(-1 if closes else 1 for closes in _TAG.findall(mathml))) > limits.NESTING:
        raise InputError(f"it is nested more than {limits.NESTING} deep. Split it.")
    if "<menclose" in mathml or "<s>" in mathml:
        raise InputError("a box or a stroke cannot be set in every format. Leave it out.")
    return latex


def _as_script(found: re.Match[str]) -> str:
    if found[0].startswith("\\"):
        return found[0]
    sign, marks = next((sign, marks) for sign, marks in _SCRIPTS.items() if found[0][0] in marks)
    return f"{sign}{{{''.join(marks[mark] for mark in found[0])}}}"


@lru_cache(maxsize=1024)
def _is_unknown(token: str) -> bool:
    """Each command is tried alone, so that none can hide in an argument that math-core does not read."""
    try:
        _CONVERTER.convert_with_local_state(token, displaystyle=False)
    except LatexError as error:
        return "Unknown command" in str(error)
    return False
