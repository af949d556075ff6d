"""Sets our own formulas in MathML or OMML, each stencil once, and makes sure that they still say the same."""

import re
from collections.abc import Callable
from functools import lru_cache

from workbook.errors import VerificationError
from workbook.maths.notation.stencil import SLOT, as_pattern, cut, filled, numbered
from workbook.render.pdf.typst_shapes import shape_of_latex

# MathML spells a bold numeral with other digits.
DIGITS, BOLD_DIGITS = "0123456789", "𝟎𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖𝟗"
_TO_BOLD = str.maketrans(DIGITS, BOLD_DIGITS)
_BOLD_SLOT = re.compile(f"{SLOT.translate(_TO_BOLD)}([{BOLD_DIGITS}]+)")


def by_stencil(convert: Callable[[str], str], shape_of: Callable[[str], str], document: str) -> Callable[[str], str]:
    """Returns what converts our printer's LaTeX. `shape_of` reads the result back."""

    @lru_cache(maxsize=8192)
    def pattern_of(stencil: str) -> tuple[str, frozenset[int]]:
        source = convert(latex := numbered(stencil))
        if shape_of(source) != shape_of_latex(latex):
            raise VerificationError(
                f"a formula of the form `{stencil.replace(SLOT, '□')}` was changed on its way to the {document}, "
                "so nothing was written. This is a fault in workbook: please report it with your spec."
            )
        bold_slots = frozenset(map(int, _BOLD_SLOT.findall(source)))
        return as_pattern(_BOLD_SLOT.sub(lambda slot: f"{SLOT}{int(slot[1])}", source)), bold_slots

    @lru_cache(maxsize=8192)
    def converted(latex: str) -> str:
        stencil, numerals = cut(latex)
        pattern, bold_slots = pattern_of(stencil)
        for slot in bold_slots:
            numerals[slot] = numerals[slot].translate(_TO_BOLD)
        return filled(pattern, numerals)

    return converted
