"""Works a derivative rule by rule, naming and showing each rule before it is used."""

from collections.abc import Sequence

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.steps import Chain, Inline, Link, listing, phrase
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Call, Expr, Name, Power
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Function
from workbook.maths.symbolic.simplify import gathered, partial
from workbook.topics.calculus import derivative_rules
from workbook.topics.calculus.derivative_rules import INNER, Rewrite, is_standard, reciprocals
from workbook.topics.calculus.derivative_table import Notation, general_rule, standing_for, table_entry
from workbook.topics.calculus.simplifying import gathering_reason, simplifying

# A piece whose derivative is longer than this is not written out, or deep nesting would repeat it at every level.
_LONGEST_PIECE = 150
_LINEAR = {"sum": ("sum",), "multiple": ("multiple",), "sum-of-multiples": ("sum", "multiple"), "reciprocal": ()}


class Differentiator:
    """Writes into one exercise's steps. It cites each line of the table once, and works each piece once."""

    def __init__(self, working: Working, taken: frozenset[Name], *, is_partial: bool = False) -> None:
        self._working = working
        self._steps = working.steps
        self._notation = Notation(Name("x"), is_partial, taken)
        self._cited: set[Expr | str] = set()
        self._known: dict[Expr, Expr] = {}
        self._room = limits.DERIVATIVE_WORKING

    def work(self, lead: Expr, f: Expr, x: Name) -> Expr:
        """Shows that `lead` is the derivative of `f`, and returns that derivative."""
        if x != self._notation.variable:
            self._notation, self._known = replace(self._notation, variable=x), {}
        self._working.differentiate_by(x)
        if not is_standard(f, x):
            return self._by_rule(f, 0, lead)
        self._cite([f])
        result = partial(f, x)
        self._steps.show(self._working.claim(lead, self._notation.of(f), result))
        return result

    def _by_rule(self, f: Expr, depth: int, lead: Expr | None = None) -> Expr:
        x = self._notation.variable
        rewrite = derivative_rules.rewrite(f, x)
        self._spend(rewrite.formula)
        self._introduce(f, rewrite, depth)
        standard = [piece for piece in rewrite.pieces if is_standard(piece, x)]
        harder = [piece for piece in rewrite.pieces if piece not in standard]
        self._known.update((piece, partial(piece, x)) for piece in standard)
        if unknown := [piece for piece in harder if piece not in self._known]:
            self._steps.say("rules.first", pieces=listing(map(self._notation.of, unknown)))
            for piece in unknown:
                if piece not in self._known:
                    self._steps.close()
                    self._known[piece] = self._by_rule(piece, depth + bool(rewrite.named))
            self._steps.say("rules.back", f=f)
        self._cite(standard)

        result = filled = rewrite.filled(self._known.__getitem__)
        links = [Link("=", rewrite.filled(self._notation.of), phrase(f"reasons.{rewrite.rule}"))]
        is_short = _size(filled) <= _LONGEST_PIECE
        if is_short:
            links.append(Link("=", filled, phrase("reasons.above" if harder else "reasons.table")))
        if is_short or lead:
            self._spend(filled)
            result = gathered(self._as_the_given_power(f, rewrite) if rewrite.rule == "varying-power" else filled)
            if is_short and _reads_alike(filled, result):
                links[-1] = replace(links[-1], side=result)
            else:
                links.append(Link("=", result, gathering_reason(filled, result)))
            links += simplifying(self._working, result, x)
            result = links[-1].side
        self._steps.show(self._working.claim(lead or self._notation.of(f), *links))
        return result

    def _as_the_given_power(self, f: Expr, rewrite: Rewrite) -> Expr:
        """The exponential was only a means, so its derivative is written with the power that it stood for."""
        [exponential] = rewrite.pieces
        return f * self._known[exponential.children[1]]

    def _introduce(self, f: Expr, rewrite: Rewrite, depth: int) -> None:
        notation = self._notation
        if rewrite.rule in _LINEAR:
            if _LINEAR[rewrite.rule]:
                self._steps.say(f"rules.is-{_LINEAR[rewrite.rule][0]}", f=f)
            if powers := [self._working.claim(*pair) for pair in reciprocals(f, rewrite, notation.variable)]:
                self._steps.say("rules.reciprocal", powers=listing(powers), count=len(powers))
            for rule in _LINEAR[rewrite.rule]:
                if rule not in self._cited:
                    self._cited.add(rule)
                    constant = notation.letter("c")
                    self._steps.say(f"rules.{rule}", rule=general_rule(rule, notation, depth), c=constant)
            return
        (u, v), scope = notation.pair(depth), self._working.scope
        named: dict[str, Inline] = {"u": standing_for(u, rewrite.named[0], scope)}
        if rewrite.rule == "chain":
            g, outer, slope = notation.letter("g"), *(tree.substitute({INNER: u}) for tree in rewrite.named[1:])
            scope = scope.extended({u: rewrite.named[0], g: Function((u,), outer)})
            named["outer"] = Chain(g(u), (Link("=", outer),), scope)
            named["slope"] = Chain(g(u, primes=1), (Link("=", slope),), scope)
        else:
            named["v"] = standing_for(v, rewrite.named[1], scope)
        self._steps.say(f"rules.{rewrite.rule}", f=f, rule=general_rule(rewrite.rule, notation, depth), **named)

    def _cite(self, pieces: Sequence[Expr]) -> None:
        entries = []
        for entry in (table_entry(piece, self._notation) for piece in pieces):
            # A line that was cited for one variable serves the others too.
            pattern = entry.lead.children[0].substitute({self._notation.variable: INNER})
            if pattern not in self._cited:
                self._cited.add(pattern)
                entries.append(self._with_note(entry))
        if entries:
            self._steps.say("rules.table", entries=listing(entries))

    def _with_note(self, entry: Chain) -> Inline:
        x, f = self._notation.variable, entry.lead.children[0].children[0]
        if not f.depends_on(x):
            return phrase("rules.constant-entry", entry=entry, c=f)
        if isinstance(f, Call) and f.function == "abs":
            return phrase("rules.abs-entry", entry=entry, x=x)
        return phrase("rules.power-entry", entry=entry) if isinstance(f, Power) and f.base == x else entry

    def _spend(self, tree: Expr) -> None:
        self._room -= _size(tree)
        if self._room < 0:
            raise InputError("the working is too long to print. Use a shorter `f` or a lower order of derivative.")


def _reads_alike(first: Expr, second: Expr) -> bool:
    unmarked = str.maketrans("", "", " ·×")
    return to_plain(first).translate(unmarked) == to_plain(second).translate(unmarked)


def _size(tree: Expr) -> int:
    return sum(1 for _ in tree.walk())
