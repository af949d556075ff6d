"""Reads the formulas of an instructor's own question, in which the names are the instructor's own."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.exercise.steps import Relation
from workbook.frozen import Frozen, replace
from workbook.maths.expr import CONSTANTS, IDENTITY, INFINITY, Apply, Dots, Expr, Limit, Name, ungrouped
from workbook.maths.names import free_names
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.formula import as_calls, as_products, refuse_ambiguous_powers, with_powers_of_e
from workbook.maths.notation.parser import parse
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.tokens import CHINESE
from workbook.maths.notation.vocabulary import FUNCTIONS, GREEK, SPELLINGS, WORD_FUNCTIONS

_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,}")
_LABEL = re.compile(r"_([A-Za-z]{2,})")
_CALLED = re.compile(rf"(?<![A-Za-z])({'|'.join(WORD_FUNCTIONS)})(?=\s*\()", re.IGNORECASE)
_CHINESE_WORD = re.compile(f"{CHINESE}+")
_RELATIONS: dict[str, Any] = {
    "!=": "≠",
    "<=": "≤",
    ">=": "≥",
    "==": "=",
    r"\neq": "≠",
    r"\ne": "≠",
    r"\leq": "≤",
    r"\le": "≤",
}
_RELATIONS |= {r"\geq": "≥", r"\ge": "≥", **{sign: sign for sign in "≠≤≥<>="}}
_RELATION = re.compile(r"(!=|[<>=]=|[≠≤≥<>=]|\\[nlg]eq?(?![a-z]))")
Comparison = tuple[Expr, Relation, Expr]


class Vocabulary(Frozen):
    """`words` are read whole, as `loss` is. `names` have a meaning so far, and `functions` are among them."""

    words: frozenset[str]
    names: tuple[Name, ...] = ()
    functions: frozenset[Name] = frozenset()

    def head(self, text: str) -> tuple[Name, tuple[Name, ...]]:
        """Reads `w_new` or `f(x, y)`, and returns the name and its parameters."""
        if "|" in text:
            raise InputError(f"`{text.strip()[:80]}` cannot be a name. Use one such as p_1, and explain it in words.")
        tree = self._parsed(text)
        named = (tree.function, *tree.arguments) if isinstance(tree, Apply) and not tree.primes else (tree,)
        names = [name for name in named if isinstance(name, Name) and name not in CONSTANTS]
        if len(set(names)) != len(named):
            raise InputError(
                f"`{text.strip()[:80]}` cannot be a name. Use one such as z, w_1, w_new, y_hat, loss or f(x), "
                "and not e, pi or a standard function."
            )
        return names[0], tuple(names[1:])

    def adding(self, name: Name, *, function: bool = False) -> "Vocabulary":
        if name in self.names:
            raise InputError(f"`{to_plain(name)}` is defined twice. Give the later one a name of its own, as in w_new.")
        return replace(self, names=(*self.names, name), functions=self.functions | ({name} if function else set()))

    def formula(self, text: str, parameters: tuple[Name, ...] = ()) -> Expr:
        tree = as_products(self._parsed(text, calls=True), self.functions.__contains__)
        require_short(tree)
        if any(isinstance(node, Limit | Dots) or node == INFINITY for node in tree.walk()):
            raise InputError("a limit, an ellipsis or infinity cannot be worked here. Write the formula out.")
        for name in free_names(tree):
            if not {name, replace(name, sub=None)} & {*self.names, *parameters, *CONSTANTS, IDENTITY}:
                words = (word[0] for word in _WORD.finditer(_bare(text)) if word.start() <= name.span[0] < word.end())
                typed = next((word for word in words if len(word) > 2), to_plain(name))
                known = [to_plain(other) for other in (*self.names, *parameters)]
                advice = f" {suggestion(typed, known)}" if known else ""
                if len(typed) > 2 and re.search(rf"{re.escape(typed)}\(", text):
                    raise _no_function(typed)
                if len(typed) == 1 and not parameters:
                    advice += f" For an answer in terms of {typed}, define a function, as in f({typed}) = …"
                raise InputError(f"`{typed}` is not in `values` or in an earlier formula.{advice}")
        return ungrouped(with_powers_of_e(tree))

    def comparisons(self, text: str) -> tuple[Comparison, ...]:
        """Reads `0 < p < 1 and a != 0`, of which all must hold."""
        found: list[Comparison] = []
        for pieces in map(_RELATION.split, re.split(r"\band\b", text)):
            if len(pieces) < 3:
                raise InputError('it needs a comparison, as in "a != 0" or "0 < p < 1".')
            sides = [self.formula(side) for side in pieces[::2]]
            found += zip(sides, map(_RELATIONS.__getitem__, pieces[1::2]), sides[1:], strict=False)
        return tuple(found)

    def _is_own(self, word: str) -> bool:
        """Whether a function's word is the author's name for something, or a product, as `tr` may be."""
        return word in self.words or {*map(Name, word)} <= {*self.names}

    def _parsed(self, text: str, *, calls: bool = False) -> Expr:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise InputError(f"the formula is longer than {limits.FORMULA_CHARACTERS:,} characters.")
        refuse_ambiguous_powers(text)
        try:
            # In print, var is the operator on random variables.
            text = text if self._is_own("var") else re.sub(r"(?<![A-Za-z])[Vv]ar(?=\s*\()", "variance", text)
            text = _CALLED.sub(lambda word: word[0] if self._is_own(word[0]) else word[0].lower(), text)
            called = {word for word in _CALLED.findall(text) if not self._is_own(word)}
            tree = parse(_bare(text), self.words | called | {*_LABEL.findall(text), *_CHINESE_WORD.findall(text)})
            return as_calls(tree, self.names.__contains__) if calls else tree
        except ParseError as error:
            for word in re.findall(r"(?<![\\.A-Za-z])[A-Za-z]{3,}(?=\()", text):
                if not self._is_own(word) and word not in {*FUNCTIONS, *WORD_FUNCTIONS, *SPELLINGS, *GREEK, "prod"}:
                    raise _no_function(word) from None
            advice = ' For a test, write "1 if x > 0 else 0".' * (calls and bool(re.search("[<>≤≥]", text)))
            raise InputError(f"cannot read `{text.strip()[:80]}`: {error.reason.rstrip('.')}.{advice}") from None


def vocabulary_of(heads: Iterable[str]) -> Vocabulary:
    words = {word for head in heads for word in _WORD.findall(head)}
    return Vocabulary(frozenset(words - {*GREEK, *FUNCTIONS, "mathrm"}))


def require_short(tree: Expr) -> None:
    # Functions written into each other can make a tree far too large to count to its end.
    if next(islice(tree.walk(), limits.OWN_FORMULA_NODES, None), None):
        raise InputError(f"it comes to more than {limits.OWN_FORMULA_NODES} numbers, letters and operations. Split it.")


def _no_function(word: str) -> InputError:
    return InputError(f"`{word}` is not a function here. docs/own-questions.md lists the functions.")


def _bare(text: str) -> str:
    return text.strip().strip("$")
