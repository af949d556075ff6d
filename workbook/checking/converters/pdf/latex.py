"""Writes a row of atoms as LaTeX."""

import re

from workbook.checking.converters.pdf.atoms import Atom
from workbook.checking.converters.pdf.rows import rows_of
from workbook.checking.converters.pdf.signs import BARS, CLOSING, LATEX, OPENING, OPERATORS, RELATIONS
from workbook.checking.converters.translation import UNREADABLE
from workbook.maths.notation.vocabulary import FUNCTIONS, SPELLINGS

_OPERATOR_NAMES = "lim max min sup inf arg argmax argmin det gcd lcm mod dim ker Pr"
NAMED = {*FUNCTIONS, *_OPERATOR_NAMES.split()}
NAMED |= {word for word, meant in SPELLINGS.items() if meant in FUNCTIONS and word.startswith("arc")}
MATRICES = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "‖‖": "Vmatrix"}
LINKS = RELATIONS | OPERATORS
_PUNCTUATION = frozenset(",;:.")
# In ems: the least that is a space between words, and the least that parts two columns.
SPACE, COLUMN = 0.21, 0.42


def formula(atoms: list[Atom]) -> str:
    """Writes atoms that should make one row."""
    rows = rows_of(atoms) if all(atom.size for atom in atoms) else []
    return "".join(spelled(rows[0].atoms)) if len(rows) == 1 else UNREADABLE


def gap(before: Atom, after: Atom) -> float:
    return (after.left - before.end) / max(before.size, after.size)


def spelled(atoms: list[Atom]) -> list[str]:
    """Returns the LaTeX of each atom, with what parts it from the one before."""
    parts: list[str] = []
    opened: list[int] = []
    for index, atom in enumerate(atoms):
        before = atoms[index - 1] if index else None
        after = atoms[index + 1] if index + 1 < len(atoms) else None
        text = _word(before, atom, after) if atom.kind == "word" else written(atom)
        if atom.text in "-–" and before and after and _is_dash(before, atom, after):
            text = UNREADABLE
        if atom.text in OPENING:
            opened.append(index)
        elif atom.text in CLOSING and opened:
            first = opened.pop()
            cuts = [i for i in range(first + 2, index) if _parts_entries(*atoms[i - 1 : i + 2])]
            if cuts and (name := MATRICES.get(atoms[first].text + atom.text)):
                parts[first], text = rf"\begin{{{name}}}", rf"\end{{{name}}}"
                for cut in cuts:
                    parts[cut] = " & " + parts[cut].removeprefix(UNREADABLE).removeprefix(r"\ ")
        parts.append((_between(before, atom) if before else "") + text + _scripts(atom))
    return _with_ellipses(atoms, parts)


def written(atom: Atom) -> str:
    if atom.kind == "sign":
        return LATEX.get(atom.text, UNREADABLE)
    if atom.kind == "word" and atom.text in NAMED:
        return rf"\{atom.text} "
    return rf"\mathbf{{{atom.text}}}" if atom.kind == "word" and atom.is_bold else atom.text


def _word(before: Atom | None, word: Atom, after: Atom | None) -> str:
    """Writes letters of a text font as a function, variables, a name or prose."""
    text = word.text
    if not text.isascii():
        return rf"\text{{{text}}}"
    is_unit = before and before.kind == "number" and gap(before, word) > 0.12 and text not in ("d", "e", "i")
    if text in NAMED or (word.is_italic and len(text) < 4) or (len(text) == 1 and (word.is_bold or not is_unit)):
        return written(word) + " " * (after is not None and after.kind in ("word", "letter"))
    if not is_unit and (text.isupper() or word.below or (after and after.text in OPENING and gap(word, after) < SPACE)):
        return rf"\mathrm{{{text}}}"
    return rf"\text{{{' ' * bool(before and gap(before, word) > 0.12)}{text}}}"


def _is_dash(before: Atom, dash: Atom, after: Atom) -> bool:
    """Whether it may join two words, or the ends of a range."""
    is_tight = gap(before, dash) < 0.08 and gap(dash, after) < 0.08
    is_range = dash.text == "–" and before.kind == "number"
    return is_tight and (is_range or (after.kind == "word" and len(after.text) > 2))


def _parts_entries(before: Atom, after: Atom, then: Atom) -> bool:
    is_open = before.text in LINKS | _PUNCTUATION | BARS or after.text in RELATIONS | BARS
    is_open |= after.text in OPERATORS and gap(after, then) > 0.12
    return not is_open and gap(before, after) > COLUMN and not (after.kind == "word" and len(after.text) > 2)


def _between(before: Atom, after: Atom) -> str:
    width = gap(before, after)
    if before.text in RELATIONS or after.text in RELATIONS:
        return "" if before.text + after.text in (":=", "<=", ">=", "==") else " "
    if before.text in _PUNCTUATION:
        # TeX puts a thin space into 1,048 and 0,5, unless it is told not to.
        return "" if width < (SPACE if after.kind == "number" else 0.1) else " " if width < 0.7 else r" \quad "
    # The columns of a system leave more room round their signs.
    if width > (1.3 if before.text in OPERATORS or after.text in OPERATORS else 0.7):
        return UNREADABLE
    if before.kind == after.kind == "number" and not before.above and not before.below and width > 0.1:
        return r"\," if len(after.text) == 3 else UNREADABLE
    if before.kind == "number" and after.kind == "letter" and width > 0.3:
        return UNREADABLE
    if before.text in OPERATORS or after.text in OPERATORS:
        return " " * (width > 0.15)
    # Letters that are set apart must not make a word, nor 2e + 1 a numeral.
    return " " * (width > 0.1 or (after.text == "e" and after.kind == "letter"))


def _scripts(atom: Atom) -> str:
    if not atom.above and not atom.below:
        return ""
    if atom.text in LINKS | OPENING | _PUNCTUATION or atom.text.startswith(r"\frac"):
        return UNREADABLE
    above, below = (formula(list(script)) if script else "" for script in (atom.above, atom.below))
    primes = re.match("'*", above)
    assert primes
    above = above[primes.end() :]
    return primes[0] + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")


def _with_ellipses(atoms: list[Atom], parts: list[str]) -> list[str]:
    for index in range(len(atoms) - 2):
        if parts[index] and atoms[index].text in ".·⋅" and len({atom.text for atom in atoms[index : index + 3]}) == 1:
            parts[index : index + 3] = r"\dots ", "", ""
    return parts
