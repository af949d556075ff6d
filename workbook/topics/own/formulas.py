"""Reads an instructor's named formulas into a plan, with functions written out and derivatives taken."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.exercise.readers import require_sound_constants
from workbook.frozen import Frozen
from workbook.maths.expr import Apply, Call, Derivative, E, Expr, Gradient, Name, Number, Product, call, point, total
from workbook.maths.names import free_names
from workbook.maths.notation.plain import to_plain
from workbook.maths.symbolic.simplify import partial, tidy
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.own.notation import Comparison, Vocabulary, require_short, vocabulary_of

_MOST_PATHS = 6


class Case(Frozen):
    """A formula, and when it is used unless an earlier one is. The last case needs no comparison."""

    formula: Expr
    when: tuple[Comparison, ...]


class ChainRule(Frozen):
    """A derivative as a sum of products of `factors`, of which each is one formula's slope in one of its names."""

    derivative: Derivative
    products: Expr
    factors: tuple[tuple[Derivative, Expr], ...]


class Slope(Frozen):
    """A derivative of one of the instructor's functions, such as f′(x) = 2ax."""

    lead: Expr
    formula: Expr
    parameters: tuple[Name, ...]


class Step(Frozen):
    """`worked` is `written` with its functions written out and its derivatives taken.

    `numbers` are the names that were taken for plain numbers on the way. No derivative exists where one of the
    `corners` is 0. With `cases`, `worked` only holds every piece.
    """

    text: str
    name: Name
    parameters: tuple[Name, ...]
    written: Expr
    worked: Expr
    slopes: tuple[Slope, ...]
    numbers: tuple[Name, ...]
    cases: tuple[Case, ...] = ()
    chain_rules: tuple[ChainRule, ...] = ()
    corners: tuple[Expr, ...] = ()

    @property
    def lead(self) -> Expr:
        return self.name(*self.parameters) if self.parameters else self.name


class Plan(Frozen):
    """`names` are those of the values, in order."""

    vocabulary: Vocabulary
    names: tuple[Name, ...]
    steps: tuple[Step, ...]


@lru_cache(maxsize=256)
def plan_of(value_names: tuple[str, ...], formulas: tuple[str, ...]) -> Plan:
    vocabulary = vocabulary_of([*value_names, *(text.partition("=")[0] for text in formulas if "=" in text)])
    for text in value_names:
        with errors_in("`values`"):
            name, parameters = vocabulary.head(text)
            if parameters:
                raise InputError(f"`{text}` is a function, which belongs in `formulas`.")
            vocabulary = vocabulary.adding(name)
    names, steps = vocabulary.names, dict[Name, Step]()
    for text in formulas:
        with errors_in(f"the formula `{text[:80]}`"):
            step = _step(text, vocabulary, steps)
            vocabulary = vocabulary.adding(step.name, function=bool(step.parameters))
        steps[step.name] = step
    return Plan(vocabulary, names, tuple(steps.values()))


def _step(text: str, vocabulary: Vocabulary, earlier: Mapping[Name, Step]) -> Step:
    head, equals, body = text.partition("=")
    if not equals:
        raise InputError('it needs a name and `=`, as in "z = w x + b".')
    name, parameters = vocabulary.head(head)
    if re.search(r"\bif\b", body) and Name("if") not in vocabulary.names:
        if parameters:
            raise InputError('a function cannot have cases. Name its value instead, as in "y = x if x > 0 else 0".')
        cases = tuple(_cases(body, vocabulary, _Writer(earlier, vocabulary.names)))
        sides = [side for case in cases for left, _, right in case.when for side in (left, right)]
        pieces = Call("cases", (*(case.formula for case in cases), *sides))
        return Step(text, name, (), pieces, pieces, (), (), cases)
    written = vocabulary.formula(body, parameters)
    writer = _Writer(earlier, (*vocabulary.names, *parameters))
    for hidden in writer.behind(written):
        if hidden in parameters:
            raise InputError(f"`{to_plain(hidden)}` is also a value that it relies on. Use another letter in brackets.")
    worked = writer.worked(written)
    foreign = {other for step in earlier.values() for other in step.parameters} - {*vocabulary.names, *parameters}
    if loose := next((other for other in free_names(worked) if other in foreign), None):
        raise InputError(f"`{to_plain(loose)}` has no value. Say where the function is taken, as in f(2).")
    slopes, numbers = tuple(dict.fromkeys(writer.slopes)), tuple(n for n in writer.numbers if n not in parameters)
    rules, corners = tuple(dict.fromkeys(writer.chain_rules)), tuple(dict.fromkeys(writer.corners))
    return Step(text, name, parameters, written, worked, slopes, numbers, (), rules, corners)


def _cases(text: str, vocabulary: Vocabulary, writer: "_Writer") -> Iterator[Case]:
    *tested, last = (re.split(r"\bif\b", piece) for piece in re.split(r"\belse\b", text))
    if len(last) != 1 or any(len(piece) != 2 or re.search(r"\bor\b", piece[1]) for piece in tested):
        raise InputError('write cases as in "1 if x > 0 else -1 if x < 0 else 0", with no `or` and no brackets.')
    for formula, *test in (*tested, last):
        when = vocabulary.comparisons(test[0]) if test else ()
        worked = tuple((writer.worked(left), relation, writer.worked(right)) for left, relation, right in when)
        yield Case(writer.worked(vocabulary.formula(formula)), worked)
    if writer.numbers:
        raise InputError("a case cannot hold a derivative. Give that a formula of its own.")


class _Writer:
    """Writes out functions and takes derivatives. The chain rule keeps the names of earlier results."""

    def __init__(self, earlier: Mapping[Name, Step], known: Sequence[Name]) -> None:
        self._earlier, self._known = earlier, known
        self._through: dict[tuple[Name, Name], Expr] = {}
        self.slopes: list[Slope] = []
        self.chain_rules: list[ChainRule] = []
        self.corners: list[Expr] = []
        self.numbers: dict[Name, None] = {}

    def behind(self, tree: Expr) -> Iterator[Name]:
        """Yields the names that a formula relies on through earlier formulas."""
        used = {node.function if isinstance(node, Apply) else node for node in tree.walk()}
        for step in reversed(list(self._earlier.values())):
            if step.name in used:
                names = [name for name in step.worked.names() if name not in step.parameters]
                used.update(names)
                yield from names

    def worked(self, tree: Expr) -> Expr:
        match tree:
            case Name() if tree in self._earlier and self._earlier[tree].parameters:
                result = self._earlier[tree].worked
            case Apply() | Gradient(Apply(primes=0), None):
                result = self._applied(tree)
            case Derivative(body, Name() as variable, order):
                result = self._slope(self.worked(body), variable, order)
                if order == 1 and isinstance(body, Name) and (rule := self._chain_rule(tree, body, variable)):
                    self.chain_rules.append(rule)
            case Derivative() | Gradient():
                raise InputError("it does not say what to differentiate by. Write dL/dw, f'(2) or ∇f(1, 2).")
            case _:
                result = tree.map(self.worked)
        require_short(result)
        return result

    def _applied(self, tree: Expr) -> Expr:
        call = tree.body if isinstance(tree, Gradient) else tree
        assert isinstance(call, Apply)
        function = self._earlier[call.function]
        body, parameters = function.worked, function.parameters
        if len(call.arguments) != len(parameters) or (call.primes and parameters[1:]):
            raise InputError(f"`{to_plain(call)}` does not fit {to_plain(function.lead)}. Check its brackets.")
        arguments = [self.worked(argument) for argument in call.arguments]
        if call is not tree:
            body = point([self._slope(body, parameter, 1) for parameter in parameters])
            self.slopes.append(Slope(Gradient(function.lead), body, parameters))
        elif call.primes:
            body = self._slope(body, parameters[0], call.primes)
            self.slopes.append(Slope(function.name(*parameters, primes=call.primes), body, parameters))
        return body.substitute(dict(zip(parameters, arguments, strict=True)))

    def _slope(self, tree: Expr, variable: Name, order: int) -> Expr:
        if order > limits.DERIVATIVE_ORDER:
            raise InputError(f"a derivative's order is at most {limits.DERIVATIVE_ORDER}.")
        if not (tree.depends_on(variable) or variable in (*self._known, *self.behind(tree))):
            if (whole := Name(variable.text)) in self._known:
                raise InputError(
                    f"no formula on the way names the entry `{to_plain(variable)}`. Write them in the entries of "
                    f"{to_plain(whole)}, or write the derivative as a formula."
                )
            raise InputError(f"`{to_plain(variable)}` is not in `values` or in an earlier formula.")
        for _ in range(order):
            tree = self._derivative(tree, variable)
        return tree

    def _links(self, tree: Expr, variable: Name) -> list[Name]:
        """Returns the earlier results in a formula that change with the variable."""
        return [name for name in tree.names() if name != variable and variable in self.behind(name)]

    def _derivative(self, tree: Expr, variable: Name, of: Name | None = None) -> Expr:
        """`of` is the name of the formula, if it has one."""
        require_sound_constants(tree)
        self.numbers |= dict.fromkeys([*tree.names(), variable])
        links = self._links(tree, variable)
        terms = [self._partial(tree, variable, of)]
        for name in links:
            if (name, variable) not in self._through:
                self._through[name, variable] = self._derivative(self._earlier[name].worked, variable, name)
            terms.append(self._partial(tree, name, of) * self._through[name, variable])
        require_short(result := total([term for term in terms if term != Number("0")] or terms))
        return tidy(result) if links else result

    def _partial(self, tree: Expr, variable: Name, of: Name | None) -> Expr:
        """An activation's slope is written in its own value, as backpropagation has it."""
        match tree:
            case Call("cases"):
                raise InputError("it differentiates a formula that has cases. Write the derivative by cases too.")
            case Call("sigmoid" | "relu" as function, (inner,)) if of and inner.depends_on(variable):
                self.corners += [inner] * (function == "relu")
                outer = call("sign", of) if function == "relu" else of * (1 - of)
                return outer if inner == variable else tidy(outer * self._partial(inner, variable, None))
        if not tree.depends_on(variable):
            return Number("0")
        tree = _without_sigmoids(tree)
        try:
            require_rules(tree, (variable,))
        except InputError as error:
            advice = ' A relu needs a formula of its own, as in "h = relu(z)".' * ("relu" in str(error))
            raise InputError(str(error).replace("`f`", "it") + advice) from None
        return partial(tree, variable)

    def _chain_rule(self, derivative: Derivative, top: Name, variable: Name) -> ChainRule | None:
        """Returns None if there is no chain, or if ∂L/∂w would stand both for a factor and for more than that."""
        factors: dict[Derivative, Expr] = {}

        def paths(name: Name) -> list[tuple[Expr, ...]] | None:
            if name == variable:
                return [()]
            if name not in self._earlier or self._earlier[name].parameters:
                return None
            formula, found = self._earlier[name].worked, list[tuple[Expr, ...]]()
            below = [*self._links(formula, variable), *[variable] * formula.depends_on(variable)]
            for link in below:
                if any(link in self.behind(other) for other in below) or (rest := paths(link)) is None:
                    return None
                factor = Derivative(name, link, partial=derivative.partial)
                factors[factor] = self._partial(formula, link, name)
                found += [(factor, *path) for path in rest]
            return found if len(found) <= _MOST_PATHS else None

        if not (found := paths(top)) or len(factors) < 2:
            return None
        products = total([Product(path, "·") for path in found])
        in_order = dict.fromkeys(node for node in products.walk() if isinstance(node, Derivative))
        return ChainRule(derivative, products, tuple((factor, factors[factor]) for factor in in_order))


def _without_sigmoids(tree: Expr) -> Expr:
    tree = tree.map(_without_sigmoids)
    return 1 / (1 + E ** -tree.arguments[0]) if isinstance(tree, Call) and tree.function == "sigmoid" else tree
