"""The formulas that give a table's cells, and the cells that each one draws on."""

from collections.abc import Iterator, Sequence

from workbook.frozen import Frozen, replace
from workbook.maths.expr import Apply, Expr, Group, Name, Number, call
from workbook.maths.failures import Undecidable
from workbook.maths.judge import arrays
from workbook.maths.judge.comparison import same
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.values import as_fraction
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.statements import Statement
from workbook.proofread.tables.formulas import Shifted, parsed, unshifted
from workbook.proofread.tables.layout import Table

# A cell's column and row.
Place = tuple[int, int]
_UPDATES = ("←", ":=")
_MOST_UNFOLDED = 20
_DELIMITERS = lazy(r"\$|\\[()]")


class Link(Frozen):
    """`lead` is `body`. `written` is the body as the author had it."""

    lead: Expr
    body: Expr
    written: str


class Working(Frozen):
    """A link for one cell. In `tree`, each of the `operands` has a name of its own."""

    tree: Expr
    operands: dict[Name, Place]
    written: str


def stated_links(text: str, statements: Sequence[Statement], table: Table, ledger: Ledger) -> list[Link]:
    """Returns what the example says of each name, latest first."""
    links = []
    for statement in reversed(statements):
        if not statement.relations or (sign := statement.relations[0].text) not in ("=", *_UPDATES):
            continue
        first, *others = statement.sides
        for side in others[:2]:
            if (lead := parsed(first.tokens)) and (body := parsed(side.tokens)):
                lead, body = table.normal(lead, ledger), table.normal(body, ledger)
                if isinstance(lead, Name) and isinstance(body, Name):
                    # Nobody prints one column twice, so a = b is a condition.
                    continue
                is_update = sign in _UPDATES and lead in body.walk()
                lead = Shifted(lead, 1, Name("k")) if is_update else lead
                links.append(Link(lead, body, text[slice(*side.span)]))
    return links


class Links:
    def __init__(self, table: Table, stated: list[Link], ledger: Ledger, *, is_observed: bool) -> None:
        self.table, self.ledger, self.stated, self.is_observed = table, ledger, stated, is_observed

    def workings(self, column: int) -> list[list[Working]]:
        """Returns, for each row, every way to work out its cell."""
        links = list(self._links(column))
        rows = range(len(self.table.columns[column].cells))
        found = [[working for link in links if (working := self._working(link, (column, row)))] for row in rows]
        return [[self._in_percent(working, (column, row)) for working in found[row]] for row in rows]

    def _in_percent(self, working: Working, target: Place) -> Working:
        """Counts 35% as 0.35 or as 35, whichever brings the formula nearer to the cell."""
        columns = self.table.columns
        shares = {name: name / 100 for name, (at, _) in working.operands.items() if columns[at].is_percent}
        cell, is_percent = columns[target[0]].cells[target[1]], columns[target[0]].is_percent
        if not cell or not (shares or is_percent):
            return working
        cells = {name: columns[at].cells[row] for name, (at, row) in working.operands.items()}
        scope = self.ledger.scope_of(working.tree).extended({name: each and each.value for name, each in cells.items()})
        scaled = working.tree.substitute(shares)
        trees = (working.tree, scaled, scaled * 100) if is_percent else (working.tree, scaled)
        try:
            gaps = {tree: evaluate(call("abs", tree - Group(cell.tree)), scope) for tree in trees}
            return replace(working, tree=min(trees, key=lambda tree: as_fraction(arrays.scalar(gaps[tree]))))
        except Undecidable:
            return working

    def _links(self, place: int) -> Iterator[Link]:
        column = self.table.columns[place]
        if not column.sides:
            return
        lead = column.sides[0]
        label = _DELIMITERS.sub("", column.label.split("=")[-1]).strip()
        yield from (Link(lead, side, label) for side in reversed(column.sides))
        for link in self.stated:
            is_model = self.is_observed and link.lead in (Name("y"), Name("Y"))
            if unshifted(link.lead)[0] == unshifted(lead)[0] and not is_model:
                yield link
            elif (
                isinstance(lead, Name)
                and isinstance(index := lead.sub, Number)
                and link.lead == replace(lead, sub=None)
            ):
                # In θₖ = Nₖ/N, the index may count columns.
                names = (name for name in link.body.names() if not name.sub)
                own = {name: name.at(index) for name in names if self.table.headed(name.at(index)) is not None}
                yield from [Link(lead, link.body.substitute(own), link.written)] if own else ()
        for other in self.table.columns:
            if other.sides and isinstance(ahead := other.sides[0], Shifted) and ahead.base == lead and ahead.rows > 0:
                yield Link(ahead, ahead, f"the last {_DELIMITERS.sub('', other.label)}")

    def _working(self, link: Link, target: Place) -> Working | None:
        columns = self.table.columns
        base_row = target[1] + unshifted(columns[target[0]].sides[0])[1] - unshifted(link.lead)[1]
        operands: dict[Name, Place] = {}
        shifts = [node for node in (link.lead, *link.body.walk()) if isinstance(node, Shifted)]
        unfolded: list[Expr] = []

        def bind(node: Expr) -> Expr:
            if (place := self._place(node, base_row, target)) is not None:
                name = Name(f"cell {place}")
                operands[name] = place
                return name
            if isinstance(node, Name) and self.table.headed(node) is not None:
                raise Undecidable("a cell is not worked out from itself")
            if isinstance(node, Name) and self._varies(node):
                raise Undecidable("a name that changes from row to row has no column")
            if isinstance(node, Name) and len(unfolded) < _MOST_UNFOLDED and (formula := self._definition(node)):
                unfolded.append(node)
                return bind(formula)
            return node.map(bind)

        try:
            tree = bind(link.body)
            rows = [target[1], *(row for _, row in operands.values())]
            if not operands or not all(self._steps_evenly(shift, min(rows), max(rows)) for shift in shifts):
                return None
        except Undecidable:
            return None
        if any(not 0 <= row < len(columns[0].cells) or not columns[at].cells[row] for at, row in operands.values()):
            return None
        return Working(tree, operands, link.written)

    def _place(self, node: Expr, row: int, target: Place) -> Place | None:
        base, rows = unshifted(node)
        for heading, place_row in ((node, row), (base, row + rows)):
            if (column := self.table.headed(heading)) is not None and (column, place_row) != target:
                return column, place_row
        return None

    def _varies(self, name: Name) -> bool:
        """Whether the text has given a name several values, so that its last is right for one row at most."""
        entry = self.ledger.entries.get(name)
        return entry is not None and entry.earlier is not None

    def _definition(self, name: Name) -> Expr | None:
        """Returns the formula of a name that heads no column, or the value of one that the ledger lacks, as Δt."""
        body = next((link.body for link in self.stated if link.lead == name), None)
        entry = self.ledger.entries.get(name)
        if body is None or name.accent == "bar" or body.depends_on(name):
            return None
        return body if entry is None or isinstance(entry.meaning, Expr) else None

    def _steps_evenly(self, shift: Shifted, first: int, last: int) -> bool:
        """Whether no row is left out between these two."""
        columns = self.table.columns
        if first < 0 or last >= len(columns[0].cells):
            return False
        place = self.table.headed(shift.index)
        is_by_argument = isinstance(shift.base, Apply)
        if place is None and is_by_argument:
            return first == last
        cells = columns[place or 0].cells
        if place is None:
            counts = [cell.value for cell in cells if cell and type(cell.value) is int]
            is_linked = any(unshifted(link.lead)[0] in columns[0].sides for link in self.stated if link.body.children)
            if len(counts) < 2 or counts[0] not in (0, 1) or counts[1] != counts[0] + 1 or is_linked:
                return True
        step = (isinstance(shift.step, Name) and self._definition(shift.step)) or shift.step
        size = evaluate(step, self.ledger.scope_of(step))
        pairs = zip(cells[first:last], cells[first + 1 : last + 1], strict=True)
        return all(
            a
            and b
            and all(map(arrays.is_scalar, (a.value, b.value, size)))
            and same(arrays.add(a.value, size), b.value)
            for a, b in pairs
        )
