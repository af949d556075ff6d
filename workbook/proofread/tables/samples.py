"""A data table's columns, for the sums over samples that follow it."""

from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice

from workbook.frozen import Frozen, replace
from workbook.maths.expr import Apply, Expr, Name, Number, Series, as_expr
from workbook.maths.notation.tokens import SYMBOL, Token, tokenize
from workbook.maths.values import Exact, plain
from workbook.proofread.cues import cue
from workbook.proofread.names.ledger import Entry, Ledger
from workbook.proofread.numerals import numeral
from workbook.proofread.statements import Side
from workbook.proofread.tables.formulas import INDICES, simplified
from workbook.proofread.tables.layout import Column, Table

_COUNTS = tuple(map(Name, "nmN"))
_ROUNDED_MEAN = Fraction(1, 20)
_I = Name("i")


class Samples(Frozen):
    """`columns` are the full ones, by heading. With `weights`, a row may stand for many samples."""

    columns: dict[Expr, Column]
    count: int
    weights: tuple[Column, ...]
    position: int
    is_sure: bool = True

    def means(self, ledger: Ledger) -> dict[Name, Entry]:
        """Returns each column's mean, which may be rounded. One that the text states is the one in use."""
        means = {}
        for name, column in self.columns.items():
            if isinstance(name, Name) and not name.accent:
                bar, mean = replace(name, accent="bar"), Fraction(sum(_values(column)), self.count)
                stated = ledger.entries.get(bar)
                if stated and isinstance(value := stated.meaning, int | Fraction) and value != mean:
                    is_near = abs(value - mean) <= _ROUNDED_MEAN
                    means[bar] = stated._replace(slack=Fraction(abs(value - mean) * is_near), doubtful=not is_near)
                else:
                    slack = _ROUNDED_MEAN if 100 % mean.denominator else Fraction(0)
                    is_sure = self.is_sure and not self.weights
                    means[bar] = Entry(plain(mean), self.position, slack=slack, doubtful=not is_sure)
        return means

    def entries(self, ledger: Ledger, *, is_sure: bool, bounds: Iterable[Expr] = ()) -> dict[Name, Entry]:
        """Returns the cells, the means and the count: n, and also m or N where that bounds a sum."""
        counts = [name for name in _COUNTS if name in (_COUNTS[0], *bounds) and not self.weights]
        found = {name: Entry(self.count, self.position, doubtful=not is_sure) for name in counts}
        for heading, column in self.columns.items():
            for row, cell in enumerate(filter(None, column.cells), 1):
                is_worked = bool(_name(heading).accent or column.sides[1:]) or _name(heading).text in "erz"
                slack = cell.half_unit * (cell.places > 1 or is_worked)
                found[_name(heading).at(row)] = Entry(cell.value, self.position, slack=slack, doubtful=not is_sure)
        return found | self.means(ledger)

    def with_bounds(self, side: Side) -> Side:
        """Reads a bare Σ, or Σᵢ, as the sum over every row."""
        tokens: list[Token] = []
        rest = deque(simplified(side.tokens))
        while rest:
            token = rest.popleft()
            tokens.append(token)
            if token.text not in (r"\sum", "Sigma") or not rest:
                continue
            texts = [following.text for following in islice(rest, 5)]
            length = 0 if texts[0] not in "_^" else 4 if texts[1:2] + texts[3:4] == ["{", "}"] else 2
            index = texts[length // 2] if length and len(texts) > length else "i"
            index = "i" if Name(index) in self.columns and Name(index) not in INDICES else index
            if texts[0] != "^" and Name(index) in INDICES and len(texts) > length and texts[length] != "^":
                bounds = tokenize(f"_{{{index}=1}}^{{{self.count}}}")
                tokens[-1] = Token(SYMBOL, r"\sum", *token.span)
                tokens += (bound.at(token.end, token.end) for bound in bounds)
                for _ in range(length):
                    rest.popleft()
        return Side(tokens)

    def over_rows(self, tree: Expr, table: Table, ledger: Ledger) -> Expr:
        """Gives an index to each column's name in a sum over all the rows."""
        if not isinstance(tree, Series):
            return tree.map(lambda child: self.over_rows(child, table, ledger))
        stated = ledger.entries.get(tree.last) if isinstance(tree.last, Name) else None
        is_all = tree.last == as_expr(self.count) or (
            tree.last in _COUNTS and (not stated or stated.meaning == self.count)
        )
        if not is_all or tree.first != Number("1"):
            return tree
        series = tree

        def indexed(node: Expr, *, unfolds: bool = True) -> Expr:
            if isinstance(node, Series):
                return self.over_rows(node, table, ledger)
            if isinstance(node, Name | Apply):
                heading, names = table.normal(node, ledger), node.names()
                indices = {index for name in names for index in (name.sub, name.upper) if index in INDICES}
                if indices <= {series.index} and heading in self.columns and heading not in INDICES:
                    return replace(_name(heading).at(series.index), place=node.place)
            if isinstance(node, Name) and node.accent == "hat" and replace(node, accent="") in self.columns:
                # A prediction differs from row to row, whatever value it was last given.
                known = ledger.entries.get(node)
                formula = known.meaning if known and unfolds else None
                return indexed(formula, unfolds=False) if isinstance(formula, Expr) else node.at(series.index)
            return node.map(lambda child: indexed(child, unfolds=unfolds))

        body = indexed(tree.body)
        return replace(tree, body=body, last=as_expr(self.count)) if self.used_by(body) else tree

    def mean_stated(self, trees: list[Expr | None]) -> Expr | None:
        """Returns the working of x̄, when a statement is no more than x̄ = 2.5."""
        match trees:
            case [Name(accent="bar") as bar, Expr() as value] if numeral(value):
                if (name := replace(bar, accent="")) in self.columns:
                    return Series(name.at(_I), _I, Number("1"), as_expr(self.count)) / self.count
        return None

    def used_by(self, tree: Expr) -> list[Column]:
        names = {replace(name, sub=None) for name in tree.names() if name.sub in INDICES}
        return [column for heading, column in self.columns.items() if _name(heading) in names]


def samples_of(table: Table, position: int) -> Samples | None:
    columns: dict[Expr, Column] = {
        side: column
        for column in table.columns
        for side in column.sides[:1]
        if isinstance(side, Apply) or (isinstance(side, Name) and not side.sub and side != _I and len(side.text) == 1)
        if table.headed(side) is not None and 1 < len(column.cells) == len(_values(column))
    }
    names = [_name(heading) for heading in columns]
    if not columns or len(set(names)) < len(names):
        return None
    weights = tuple(column for column in table.columns if cue("table-weight").search(column.label))
    return Samples(columns, len(table.columns[0].cells), weights, position)


def _name(heading: Expr) -> Name:
    """Returns the name that a column's cells are indexed under: P for the heading P(x)."""
    if isinstance(heading, Apply):
        return replace(heading.function, text=heading.function.text + "′" * heading.primes)
    assert isinstance(heading, Name)
    return heading


def _values(column: Column) -> list[Exact]:
    return [cell.value for cell in column.cells if cell and isinstance(cell.value, int | Fraction)]
