"""Reads an instructor's named formulas into a plan, with functions written out and derivatives taken."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.expr import Apply, Derivative, Expr, Gradient, Name, Number, point, total, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.names import free_names
from workbook.maths.notation.plain import to_plain
from workbook.maths.symbolic.simplify import partial, tidy
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.own.notation import Vocabulary, require_short, vocabulary_of


class Slope(Frozen):
    """A derivative of one of the instructor's functions, such as f′(x) = 2ax."""

    lead: Expr
    formula: Expr
    parameters: tuple[Name, ...]


class Step(Frozen):
    """`worked` is `written` with its functions written out and its derivatives taken.

    `numbers` are the names that were taken for plain numbers on the way.
    """

    text: str
    name: Name
    parameters: tuple[Name, ...]
    written: Expr
    worked: Expr
    slopes: tuple[Slope, ...]
    numbers: tuple[Name, ...]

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
    return Step(text, name, parameters, written, worked, slopes, numbers)


class _Writer:
    """Writes out functions and takes derivatives. The chain rule keeps the names of earlier results."""

    def __init__(self, earlier: Mapping[Name, Step], known: Sequence[Name]) -> None:
        self._earlier, self._known = earlier, known
        self._through: dict[tuple[Name, Name], Expr] = {}
        self.slopes: list[Slope] = []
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
            raise InputError(f"`{to_plain(variable)}` is not in `values` or in an earlier formula.")
        for _ in range(order):
            tree = self._derivative(tree, variable)
        return tree

    def _derivative(self, tree: Expr, variable: Name) -> Expr:
        _require_sound_constants(tree)
        self.numbers |= dict.fromkeys([*tree.names(), variable])
        links = [name for name in tree.names() if name != variable and variable in self.behind(name)]
        try:
            require_rules(tree, (variable, *links))
        except InputError as error:
            raise InputError(str(error).replace("`f`", "it")) from None
        terms = [partial(tree, variable)]
        for name in links:
            if (name, variable) not in self._through:
                self._through[name, variable] = self._derivative(self._earlier[name].worked, variable)
            terms.append(partial(tree, name) * self._through[name, variable])
        require_short(result := total([term for term in terms if term != Number("0")] or terms))
        return tidy(result) if links else result


def _require_sound_constants(tree: Expr) -> None:
    """Keeps a number such as 9^9^9 from SymPy, which would work it out."""
    if variables_of(tree):
        for child in tree.children:
            _require_sound_constants(child)
        return
    try:
        compute(tree)
    except Undecidable as error:
        raise InputError(f"{to_plain(tree)[:80]} has no value: {error}.") from None
