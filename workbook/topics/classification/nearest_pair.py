"""The working for p and q, the nearest points of the two classes' hulls."""

from collections.abc import Sequence

from workbook.exercise.grids import Rows
from workbook.exercise.lines import Line, LinesTo
from workbook.exercise.samples import J, X
from workbook.exercise.steps import Link, Phrase, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, Product, as_expr, total
from workbook.maths.rounding import write_each, write_exact
from workbook.topics.classification.widest import nearest_shares

P, Q, _T = Name("p"), Name("q"), Name("t")


def pair_lines(x: Rows, y: Sequence[int], rows: Sequence[int]) -> LinesTo[tuple[list[Name], list[Name]]]:
    """Works from these rows alone, and returns the names of the entries of p and of q."""
    found = nearest_shares(tuple(x[j - 1] for j in rows), tuple(y[j - 1] for j in rows))
    assert found
    shares = {j: share for j, share in zip(rows, found, strict=True) if share}
    sides = {name: [j for j in shares if y[j - 1] == label] for name, label in ((P, 1), (Q, -1))}
    names = {name: [name.at(k) for k in range(1, len(x[0]) + 1)] for name in sides}
    for name, side in sorted(sides.items(), key=lambda pair: len(pair[1])):
        a, *others = map(X.numbered, side)
        formula: Expr = a
        say = phrase("max-margin.corner", point=name, row=side[0])
        if len(shares) == 3 and others and len(x[0]) > 1:
            [b], other = others, Q if name == P else P
            say = phrase("max-margin.foot", point=name, other=other, rows=listing(side))
            along = Product((other - a, b - a), "·") / Product((b - a, b - a), "·")
            yield Line(_T, along, say, about=phrase("max-margin.about-foot"), spell=write_exact)
            formula, say = a + _T * (b - a), phrase("max-margin.so-point")
        elif others:
            say = phrase("max-margin.mixed", point=name, rows=listing(side))
            formula = total([write_exact(shares[j]) * X.numbered(j) for j in side])
        entries = {entry: entry for entry in names[name]}
        about = phrase("max-margin.about-p" if name == P else "max-margin.about-q")
        yield Line(name, formula, say, entries=entries, about=about, spell=write_exact)
    return names[P], names[Q]


def explain_pair(working: Working, lines: WorkedLines) -> None:
    """Also shows what puts each point in its hull, which the proof of the widest margin relies on."""
    steps = working.steps
    steps.say("method", p=P, q=Q, row=X.numbered(J), j=J)
    for result in lines.results:
        if not isinstance(line := result.line, Line) or line.name not in (P, Q, _T):
            continue
        assert isinstance(line.say, Phrase)
        steps.say(line.say)
        chain = lines.chain(result)
        if line.name == _T:
            products = line.formula.map(lambda side: write_each(compute(side, working.scope.meanings)))
            steps.show(working.claim(_T, *chain.links[:2], products, *chain.links[2:]))
            steps.say("between", range=working.claim(as_expr(0), Link("<", _T), Link("<", as_expr(1))))
            continue
        steps.show(chain)
        if line.say.key == "max-margin.mixed":
            shares = total([term.children[0] for term in line.formula.children])
            steps.say("in-hull", shares=working.claim(shares, as_expr(1)))
