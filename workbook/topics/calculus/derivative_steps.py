"""Writes a derivative's working into a key, naming and showing each rule before it is used."""

from collections.abc import Sequence

from workbook.exercise.steps import Chain, Inline, Link, listing, phrase
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Call, Expr, Name, Power, size_of
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Function
from workbook.topics.calculus.derivative_rules import INNER, Rewrite, reciprocals
from workbook.topics.calculus.derivative_table import Notation, general_rule, standing_for, table_entry
from workbook.topics.calculus.differentiation import LONGEST_PIECE, Worked
from workbook.topics.calculus.simplifying_steps import gathering_reason, simplifying

_LINEAR = {"sum": ("sum",), "multiple": ("multiple",), "sum-of-multiples": ("sum", "multiple"), "reciprocal": ()}


class DerivativeSteps:
    """Writes into one exercise's steps. It cites each line of the table once, and shows each piece once."""

    def __init__(self, working: Working, taken: frozenset[Name], *, is_partial: bool = False) -> None:
        self._working = working
        self._steps = working.steps
        self._notation = Notation(Name("x"), is_partial, taken)
        self._cited: set[Expr | str] = set()
        self._shown: set[tuple[Expr, Name]] = set()

    def show(self, lead: Expr, worked: Worked) -> None:
        """Shows that `lead` is that derivative."""
        self._notation = replace(self._notation, variable=worked.x)
        self._working.differentiate_by(worked.x)
        if worked.rewrite:
            self._by_rule(worked, 0, lead)
        else:
            self._cite([worked.f])
            self._steps.show(self._working.claim(lead, self._notation.of(worked.f), worked.result))

    def _by_rule(self, worked: Worked, depth: int, lead: Expr | None = None) -> None:
        f, x, rewrite, filled = worked.f, worked.x, worked.rewrite, worked.filled
        assert rewrite and filled
        self._introduce(f, rewrite, depth)
        if unshown := [piece for piece in worked.pieces if (piece.f, x) not in self._shown]:
            self._steps.say("rules.first", pieces=listing(self._notation.of(piece.f) for piece in unshown))
            for piece in unshown:
                if (piece.f, x) not in self._shown:
                    self._steps.close()
                    self._by_rule(piece, depth + bool(rewrite.named))
                    self._shown.add((piece.f, x))
            self._steps.say("rules.back", f=f)
        harder = {piece.f for piece in worked.pieces}
        self._cite([piece for piece in rewrite.pieces if piece not in harder])

        links = [Link("=", rewrite.filled(self._notation.of), phrase(f"reasons.{rewrite.rule}"))]
        if is_short := size_of(filled) <= LONGEST_PIECE:
            links.append(Link("=", filled, phrase("reasons.above" if harder else "reasons.table")))
        if worked.stages:
            gathered, shorter, simplest = worked.stages
            if is_short and _reads_alike(filled, gathered):
                links[-1] = replace(links[-1], side=gathered)
            else:
                links.append(Link("=", gathered, gathering_reason(filled, gathered)))
            links += simplifying(self._working, gathered, shorter, simplest, x)
        self._steps.show(self._working.claim(lead or self._notation.of(f), *links))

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


def _reads_alike(first: Expr, second: Expr) -> bool:
    unmarked = str.maketrans("", "", " ·×")
    return to_plain(first).translate(unmarked) == to_plain(second).translate(unmarked)
