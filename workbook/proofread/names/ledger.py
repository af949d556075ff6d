"""What the names of one example stand for, as far as the text has been read."""

from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from fractions import Fraction
from typing import NamedTuple

from workbook.maths.expr import Apply, Expr, Name
from workbook.maths.scope import Function, Meaning, Scope, Shaped
from workbook.maths.values import Array, Exact

_RECENT_RESULTS = 24
_MOST_GIVENS = 8
# Each line may lean on every name before it, so an endless example must forget its oldest.
_MOST_NAMES = 500
# A value this many characters back may have been replaced in the prose since.
_MEMORY = 2500
# A formula or a matrix can confirm a line from this far, since it is most unlikely to fit by chance.
_RECALL = 12_000
MOST_OTHERS, _MOST_PAST = 4, 2
# A name whose value has already changed, as a weight's does at each step, is trusted for less.
_PARAGRAPHS_FOR_A_VARIABLE = 2


class Entry(NamedTuple):
    """A name's meaning as written. `others` are as good: the recomputed value after a slip, or another case.

    `slack` is how far a rounded value may be from the true one. A `doubtful` meaning can confirm a line, but never
    fault one.
    """

    meaning: Meaning
    position: int
    others: tuple[Meaning, ...] = ()
    slack: Fraction = Fraction(0)
    doubtful: bool = False
    earlier: Meaning = None
    titles_since: int = 0
    # Given as xᵀ = (1, 2), so another such line gives it anew and claims nothing.
    transposed: bool = False
    # Where the statement that set it starts, and where a later use last agreed with it.
    stated: int = 0
    agreed: int = 0

    @property
    def is_number(self) -> bool:
        return not isinstance(self.meaning, Array | Function | Shaped | Expr)

    def age(self, position: int) -> int:
        return position - max(self.position, self.agreed)


class Ledger:
    """`entries` are the names in scope. Those in `past` have left it, and come back if a line agrees with them."""

    def __init__(self, text: str, redefined: Iterable[str] = ()) -> None:
        self._text = text
        self.entries: dict[Name, Entry] = {}
        self.past: dict[Name, Entry] = {}
        # What the text has said of functions that have no formula: f(0) = 1, or y″ + y = 0.
        self.givens: deque[tuple[Expr, Expr]] = deque(maxlen=_MOST_GIVENS)
        # The latest printed results, oldest first, and those of them that were seen to be rounded.
        self.results: deque[Exact] = deque(maxlen=_RECENT_RESULTS)
        self.rounded: set[Exact] = set()
        # Operations that the text has defined anew, and names whose superscripts are indices.
        self.redefined = set(redefined)
        self.indexed_above: set[Name] = set()
        self._worked_out: dict[Expr, list[int]] = {}
        self.began = 0

    def begin_example(self, position: int) -> None:
        self.close(0, position)
        self.past = {name: entry for name, entry in self.past.items() if not entry.is_number}
        self.givens.clear()
        self.results.clear()
        self.rounded.clear()
        self.indexed_above.clear()
        self._worked_out.clear()
        self.began = position

    def pass_title(self, position: int) -> None:
        """Forgets the values at a line that looks like a title. A function or a shape outlives one such line."""
        kept = {
            name: entry._replace(titles_since=1)
            for name, entry in self.entries.items()
            if isinstance(entry.meaning, Function | Shaped) and not entry.titles_since
        }
        self.begin_example(position)
        self.entries = kept

    def close(self, since: int, position: int) -> None:
        """Ends the scope of the names that were set, or came back, from `since` on."""
        for name in [name for name, entry in self.entries.items() if entry.position >= since]:
            entry, older = self.entries.pop(name), self.past.pop(name, None)
            if older and older.position >= self.began and older.meaning != entry.meaning:
                # Each part of an exercise may have its own f, and the answers come after them all.
                entry = entry._replace(others=(*entry.others, older.meaning, *older.others)[:_MOST_PAST])
            if not isinstance(entry.meaning, Shaped):
                self.past[name] = entry
        while self.past and (len(self.past) > _MOST_NAMES or next(iter(self.past.values())).age(position) > _RECALL):
            del self.past[next(iter(self.past))]

    def reopen(self, since: int) -> None:
        """Brings back the names that have had just one meaning from `since` on."""
        for name, entry in list(self.past.items()):
            if entry.position >= max(since, self.began) and not entry.others and name not in self.entries:
                self.entries[name] = self.past.pop(name)

    def with_past(self, position: int) -> "Ledger":
        """Returns a view in which the past names are in scope too."""
        view = copy(self)
        view.entries = {
            name: entry for name, entry in self.past.items() if not entry.is_number or entry.age(position) < _MEMORY
        } | self.entries
        return view

    def note_agreement(self, entries: dict[Name, Entry], position: int) -> None:
        """Trusts the names afresh, and brings those of the past back into scope."""
        for name, entry in entries.items():
            back = entry._replace(position=position, stated=entry.stated or entry.position)
            self.entries[name] = entry._replace(agreed=position) if name in self.entries else back

    def record(self, name: Name, entry: Entry) -> None:
        earlier = self.entries.pop(name, None)
        changes = (
            earlier and not isinstance(earlier.meaning, Function | Shaped | Expr) and earlier.meaning != entry.meaning
        )
        self.entries[name] = entry._replace(earlier=earlier.meaning) if earlier and changes else entry
        # Once y is given in terms of x, an older x in terms of y would make a circle.
        for inner in entry.meaning.names() if isinstance(entry.meaning, Expr) else ():
            known = self.entries.get(inner)
            if inner != name and known and isinstance(known.meaning, Expr) and name in known.meaning.names():
                self.forget(inner)
        if len(self.entries) > _MOST_NAMES:
            self.forget(next(iter(self.entries)))

    def forget(self, name: Name) -> None:
        self.entries.pop(name, None)
        self.past.pop(name, None)

    def doubt(self, name: Name) -> None:
        for known in (self.entries, self.past):
            if name in known:
                known[name] = known[name]._replace(doubtful=True)

    def note_worked_out(self, tree: Expr) -> None:
        self._worked_out[tree] = self._sources(tree)

    def was_worked_out(self, tree: Expr) -> bool:
        """Whether the formula has had its right value already, from the very values that its names have now."""
        return self._worked_out.get(tree) == self._sources(tree)

    def _sources(self, tree: Expr) -> list[int]:
        return [entry.position for entry in self.reached_by([tree]).values()]

    def is_function(self, name: Name) -> bool:
        return name in self.entries and isinstance(self.entries[name].meaning, Function)

    def reached_by(self, trees: Iterable[Expr], free: Iterable[Name] = ()) -> dict[Name, Entry]:
        """Returns the entries that the trees use, directly or through definitions, but for the `free` names."""
        reached: dict[Name, Entry] = {}
        if not self.entries:
            return reached
        pending, skipped = [name for tree in trees for name in names_in(tree)], set(free)
        while pending:
            name = pending.pop()
            if name in skipped:
                continue
            skipped.add(name)
            if entry := self.entries.get(name):
                reached[name] = entry
                pending += (inner for meaning in (entry.meaning, *entry.others) for inner in names_behind(meaning))
            elif name.sub:
                pending += self._relatives(name)
        return reached

    def scope_of(self, *trees: Expr) -> Scope:
        """Returns what the trees' names stand for, as the text wrote it."""
        return next(readings(self.reached_by(trees)))

    def is_sure(self, entries: dict[Name, Entry], position: int) -> bool:
        return not any(entry.doubtful or self._is_old(entry, position) for entry in entries.values())

    def _is_old(self, entry: Entry, position: int) -> bool:
        if entry.age(position) > _MEMORY:
            return True
        paragraphs = self._text.count("\n\n", entry.position, position)
        return entry.earlier is not None and paragraphs > _PARAGRAPHS_FOR_A_VARIABLE

    def _relatives(self, name: Name) -> list[Name]:
        """Returns what an indexed name may be read from: the vector x for x₂, and x₁, x₂, … for x_j."""
        parent = Name(name.text, None, name.upper, name.accent)
        if parent in self.entries and isinstance(self.entries[parent].meaning, Array | Shaped):
            return [parent]
        indexed_by_letter = name.sub is not None and name.sub.names()
        return [other for other in self.entries if other.text == name.text and other.sub] if indexed_by_letter else []


def readings(entries: dict[Name, Entry]) -> Iterator[Scope]:
    """Yields the scope as written, then with each other meaning in turn, then with them all."""
    written = Scope({name: entry.meaning for name, entry in entries.items()})
    yield written
    open_ones = {name: entry.others for name, entry in entries.items() if entry.others}
    for name, others in open_ones.items():
        yield from (written.extended({name: other}) for other in others)
    if len(open_ones) > 1:
        yield written.extended({name: others[0] for name, others in open_ones.items()})


def names_in(tree: Expr) -> list[Name]:
    """Returns the names of a tree, those of its functions too."""
    nodes = [node.function if type(node) is Apply else node for node in tree.walk()]
    return list({node: None for node in nodes if type(node) is Name})


def names_behind(meaning: Meaning) -> list[Name]:
    if isinstance(meaning, Function):
        return [name for name in names_in(meaning.body) if name not in meaning.parameters]
    return names_in(meaning) if isinstance(meaning, Expr) else []


def with_bodies(trees: Iterable[Expr], scope: Scope) -> list[Expr]:
    """Returns the trees, and the formulas that the scope's names and functions stand for."""
    meanings = (meaning.body if isinstance(meaning, Function) else meaning for meaning in scope.meanings.values())
    return [*trees, *(meaning for meaning in meanings if isinstance(meaning, Expr))]
