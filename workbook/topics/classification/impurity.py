"""How mixed a set of rows is, from the number in each class."""

from collections.abc import Sequence
from math import log2

from workbook.maths.expr import Expr, as_expr, call, total

NATURAL_LOG, PURITY = "entropy-in-nats", "gini-not-subtracted"


def impurity(counts: Sequence[int], *, gini: bool) -> tuple[Expr, dict[str, Expr]]:
    """Returns the formula, and what each mistake puts in its place. An absent class adds nothing."""
    shares = [as_expr(count) / sum(counts) if count < sum(counts) else as_expr(1) for count in counts if count]
    if gini:
        return total([as_expr(1), *(-(p**2) for p in shares)]), {PURITY: total([p**2 for p in shares])}
    if len(shares) == 1:
        return -call("log", 1, 2), {}
    in_nats = total([-(p * call("ln", p)) for p in shares])
    return total([-(p * call("log", p, 2)) for p in shares]), {NATURAL_LOG: in_nats}


def rough_gain(branches: Sequence[Sequence[int]], criterion: str) -> float:
    """Returns a split's score in floats, to steer a draw."""

    def mixed(counts: Sequence[int]) -> float:
        shares = [count / sum(counts) for count in counts if count]
        return sum(p * (1 - p if criterion == "gini" else -log2(p)) for p in shares)

    sizes = list(map(sum, branches))
    left = sum(sum(counts) * mixed(counts) for counts in branches) / sum(sizes)
    gain = mixed(list(map(sum, zip(*branches, strict=True)))) - left
    return gain / mixed(sizes) if criterion == "gain-ratio" else gain
