"""Turns LaTeX into MathML that is well-formed XML, for web pages and on the way to Word and Typst."""

import re
from functools import lru_cache
from html.entities import html5

from math_core import LatexError, LatexToMathML

from workbook.errors import InputError

_CONVERTER = LatexToMathML(fancy_error=False)
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")


@lru_cache(maxsize=2048)
def to_mathml(latex: str, *, large: bool = False) -> str:
    """A `large` formula has the full-size fractions and sums of a display, but can still stand in a line."""
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=large)
    except LatexError as error:
        raise InputError(f"The formula `{latex}` cannot be set: {error}. Correct its LaTeX.") from None
    mathml = mathml.replace('<math display="block">', '<math displaystyle="true">', 1)
    # A browser may set the combining arrow of \vec over the letter before.
    mathml = mathml.replace('stretchy="false">\u20d7<', 'stretchy="false" mathsize="70%">→<')
    return _ENTITY.sub(lambda match: html5[match[1]], mathml)
