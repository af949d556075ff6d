"""Reads a formula that a user typed, with errors that point at the place."""

import re
from collections.abc import Callable, Sequence
from itertools import chain
from unicodedata import normalize

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.frozen import replace
from workbook.maths.expr import (
    TRANSPOSE,
    Apply,
    Call,
    Derivative,
    E,
    Expr,
    Group,
    Name,
    Neg,
    Number,
    Place,
    Power,
    Product,
    Sum,
    Tuple,
    terms_of,
    ungrouped,
    variables_of,
)
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.parser import parse
from workbook.maths.notation.tokens import FUNCTION, tokenize
from workbook.maths.notation.vocabulary import FUNCTIONS, GREEK, OF_ALL_ENTRIES, UNSUPPORTED, WORD_FUNCTIONS

_WORD_BEFORE_BRACKET = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3,}(?=\s*\()")
_NOT_A_NUMBER = re.compile(r"(?<![A-Za-z])nan(?![A-Za-z])", re.IGNORECASE)
_UNSUPPORTED = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(sorted(UNSUPPORTED))})(?![A-Za-z0-9])", re.IGNORECASE)
# The `out` of T_out is one label. The `jx` of w_jx or w_jx_j is an index and a factor.
_LABEL = re.compile(r"(?<!log)_(?:\{(?=[A-Za-z]*[aeou]))?(hat|bar|tilde|max|[A-Za-z]+[A-Za-w](?!_))(?![A-Za-z])")
_MATHEMATICAL_LETTER = re.compile("[ℎ𝐀-𝟿]")
_USUAL_FUNCTIONS = frozenset(map(Name, ("f", "g", "h", "u", "v", "sigma", "phi")))
_USUAL_VARIABLES = frozenset(map(Name, "xyz"))
_LEFT_SIDE = re.compile(r"\\?\w+\s*(?:\([^()]*\)\s*)?=")
_FRACTION_AFTER_POWER = re.compile(r"(?:\^|\*\*) *(1|[-−] *\d+) */ *(\d+)")
_SHOWN = 70


def read_formula(
    text: str, words: frozenset[str] = frozenset(), *, keep_brackets: bool = False, calls: frozenset[str] = frozenset()
) -> Expr:
    """Reads a formula in which only the standard functions are functions, so x(x + 1) is a product.

    `calls` are the further words, such as tr, that are functions here.
    """
    words |= calls
    if len(text) > limits.FORMULA_CHARACTERS:
        raise InputError(f"the formula is longer than {limits.FORMULA_CHARACTERS:,} characters.")
    text = _MATHEMATICAL_LETTER.sub(lambda letter: normalize("NFKC", letter[0]), text.strip().strip("$"))
    try:
        _refuse_unknown_words(text, words)
        if "=" in text and (named := _LEFT_SIDE.match(text)):
            raise ParseError(f"leave out `{named[0]}`, and give only the formula after it", named.end() - 1)
        tree = parse(text, words | frozenset(_LABEL.findall(text)))
        if calls:
            tree = as_calls(tree, lambda name: name.text not in calls)
        if applied := next((node for node in tree.walk() if isinstance(node, Apply) and _is_no_product(node)), None):
            raise ParseError(f"`{applied.function.text}` is not a known function", applied.span[0])
        tree = with_powers_of_e(_with_bracketed_powers(as_products(tree, lambda name: False)))
    except ParseError as error:
        raise InputError(_pointing_at(text, error)) from None
    return tree if keep_brackets else ungrouped(tree)


def refuse_ambiguous_powers(text: str) -> None:
    """Refuses x^1/2, which is read as half of x and never meant so. x^3/3 is common, and stands."""
    if found := _FRACTION_AFTER_POWER.search(text):
        top, bottom = "".join(found[1].split()), found[2]
        raise InputError(
            f"`{found[0]}` can be read in two ways. Write ^({top}/{bottom}) for the power, "
            f"or ^({top})/{bottom} to divide by {bottom}."
        )


def with_plain_powers(text: str) -> str:
    """Brackets each such exponent alone, which is what calculator syntax means."""
    return _FRACTION_AFTER_POWER.sub(r"^(\1)/\2", text)


def refuse_transposes(f: Expr, variables: Sequence[Name]) -> None:
    """Refuses T as an exponent in a function of numbers, wherever it could be the transpose."""
    powers = [node for node in f.walk() if isinstance(node, Power) and node.exponent in (TRANSPOSE, -TRANSPOSE)]
    is_a_number = list(variables) == [TRANSPOSE] or sum(node == TRANSPOSE for node in f.walk()) > len(powers)
    is_transposed = not is_a_number and any(all(map(variables_of, terms_of(power.base))) for power in powers)
    if is_transposed or any(map(_is_quadratic_form, f.walk())):
        raise InputError(
            "`f` has a transpose, and only functions of numbers are worked here. Use the kind `vector-gradient`, "
            "or write it out in its entries, such as x_1 and x_2. If T is a power, give it another letter."
        )


def _is_quadratic_form(node: Expr) -> bool:
    """Whether t or H may mark a transpose: as a power, it would hardly be followed by its own base."""
    factors = node.factors if isinstance(node, Product) else ()
    return any(
        isinstance(one, Power) and one.exponent in (Name("t"), Name("H")) and one.base in factors[place + 1 :]
        for place, one in enumerate(factors)
        if one.children and variables_of(one.children[0])
    )


def as_products(tree: Expr, is_function: Callable[[Name], bool]) -> Expr:
    """Rewrites each name before a bracket as a product, unless the name is a function's."""
    if isinstance(tree, Product) and not tree.mark:
        parts = (_split(factor, is_function) or (as_products(factor, is_function),) for factor in tree.factors)
        return Product(tuple(chain.from_iterable(parts)), place=tree.place)
    if not tree.children:
        return tree
    if pair := _split(tree, is_function):
        return Product(pair, place=tree.place)
    return tree.map(lambda child: as_products(child, is_function))


def _split(node: Expr, is_function: Callable[[Name], bool]) -> tuple[Expr, Expr] | None:
    """Returns the name and the rest. In x(x + 1)², the power belongs to the bracket alone."""
    match node:
        case Apply(name, arguments, primes) if not is_function(name):
            head = Derivative(name, order=primes, place=name.place) if primes else name
            items, place = [as_products(item, is_function) for item in arguments], Place((name.span[1], node.span[1]))
            return head, Tuple(tuple(items), place=place) if len(items) > 1 else Group(items[0], place=place)
        case Power(base, exponent) if pair := _split(base, is_function):
            place = Place((pair[1].span[0], node.span[1]))
            return pair[0], Power(pair[1], as_products(exponent, is_function), place=place)
        case Derivative(body, None, order) if pair := _split(body, is_function):
            return pair[0], Derivative(pair[1], order=order, place=Place((pair[1].span[0], node.span[1])))
        case Call("factorial", (body,)) if pair := _split(body, is_function):
            return pair[0], Call("factorial", (pair[1],), place=Place((pair[1].span[0], node.span[1])))
    return None


def as_calls(tree: Expr, is_taken: Callable[[Name], bool] = lambda _: False) -> Expr:
    """Reads `relu(z)` and its like as standard functions, unless the word is taken as a name. Raises ParseError."""
    tree = tree.map(lambda child: as_calls(child, is_taken))
    match tree:
        case Apply(Name(word, None, None, "") as name, arguments, 0) if word in WORD_FUNCTIONS and not is_taken(name):
            least, most = WORD_FUNCTIONS[word]
            if not least <= len(arguments) <= most:
                advice = f". For a list, write {word}([1, 2, 3])" * (word in {*OF_ALL_ENTRIES, "softmax"} - {"sum"})
                raise ParseError(f"`{word}` cannot take {len(arguments)} arguments{advice}", tree.span[0])
            return Call(word, arguments, place=tree.place)
    return tree


def with_powers_of_e(tree: Expr) -> Expr:
    tree = tree.map(with_powers_of_e)
    return Power(E, tree.arguments[0]) if isinstance(tree, Call) and tree.function == "exp" else tree


def _is_no_product(tree: Apply) -> bool:
    """Whether a name before a bracket must be a function's. Nobody writes g(x) for g times x."""
    first, *rest = tree.arguments
    return bool(rest) or (tree.function in _USUAL_FUNCTIONS and isinstance(first, Name) and not tree.primes)


def _with_bracketed_powers(tree: Expr) -> Expr:
    """Reads e^{(2x)} and x^{(1/2)} as powers. The brackets of x^{(i)} and w^{(t + 1)} hold an index."""
    if not (isinstance(tree, Name) and tree.upper):
        return tree.map(_with_bracketed_powers)
    base = replace(tree, upper=None)
    if base != E and not isinstance(tree.upper, Neg) and all(map(_may_be_in_an_index, tree.upper.walk())):
        return tree
    return Power(base, _with_bracketed_powers(as_products(tree.upper, lambda name: False)), place=tree.place)


def _may_be_in_an_index(node: Expr) -> bool:
    if isinstance(node, Number):
        return node.digits.isdigit()
    return isinstance(node, Name | Sum | Neg | Product | Tuple) and node not in _USUAL_VARIABLES


def _refuse_unknown_words(text: str, words: frozenset[str]) -> None:
    """Refuses words such as `sinn(x)` and `nan`, which would be read as products of letters."""
    if found := _NOT_A_NUMBER.search(text):
        raise ParseError(f"`{found[0]}` is not a number", found.start())
    for found in _UNSUPPORTED.finditer(text):
        if found[0] not in words:
            raise ParseError(f"`{found[0]}` is not a known function. Write its formula out.", found.start())
    for found in _WORD_BEFORE_BRACKET.finditer(text):
        last = tokenize(found[0])[-1]
        if found[0] not in {*words, "sum", "prod"} and last.kind is not FUNCTION and last.text not in GREEK:
            advice = suggestion(found[0], sorted(FUNCTIONS))
            raise ParseError(f"`{found[0]}` is not a known function. {advice}", found.start())


def _pointing_at(text: str, error: ParseError) -> str:
    first = max(0, error.position - _SHOWN)
    excerpt = re.sub(r"\s", " ", text[first : error.position + _SHOWN])
    reason = error.reason if error.reason.endswith((".", "?")) else f"{error.reason}."
    place = f"cannot read the formula at character {error.position + 1}"
    return f"{place}: {reason}\n    {excerpt}\n    {' ' * (error.position - first)}^"
