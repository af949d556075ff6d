"""What the names in a formula stand for."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from msgspec import field

from workbook.frozen import Frozen
from workbook.maths.expr import Apply, Expr, Name
from workbook.maths.values import Exact, Value


class Function(Frozen):
    parameters: tuple[Name, ...]
    body: Expr


class Shaped(Frozen):
    """Any matrix of this shape. The judge tries seeded entries, except where `entry(row, column)` fixes one."""

    rows: Expr
    columns: Expr
    entry: Callable[[int, int], Exact | None] | None = None
    symmetric: bool = False


class Whole(Frozen):
    """Any whole number in this range, such as a count of samples."""

    least: int = 2
    most: int = 5


class Near(Frozen):
    """Any real number within `radius` of `centre`, for a variable whose domain is narrow."""

    centre: Exact
    radius: Exact


# A tree stands for its formula, evaluated wherever the name is used.
Meaning: TypeAlias = Value | Expr | Function | Shaped | Whole | Near


class Scope(Frozen, eq=False):
    """Names with their meanings. Any other name is a free variable. Primes differentiate by `variable`."""

    meanings: Mapping[Name, Meaning] = field(default_factory=dict)
    variable: Name | None = None

    def extended(self, meanings: Mapping[Name, Meaning]) -> "Scope":
        return Scope({**self.meanings, **meanings}, self.variable)

    def without(self, *names: Name) -> "Scope":
        return Scope({name: meaning for name, meaning in self.meanings.items() if name not in names}, self.variable)

    def unfolded(self, tree: Expr) -> Expr | None:
        """Returns the formula that `u` or `f(x)` is defined to be."""
        match tree:
            case Name() if isinstance(formula := self.meanings.get(tree), Expr):
                return formula
            case Apply(name, arguments, 0) if isinstance(function := self.meanings.get(name), Function):
                return function.body if arguments == function.parameters else None
        return None

    def is_function(self, name: Name) -> bool:
        return isinstance(self.meanings.get(name), Function)


EMPTY = Scope()
# In a scope that gives this name any meaning, the judge reads formulas as `judge/by_entry.py` says.
BY_ENTRY = Name("by entry")
