"""The remarks that close a descent's key: how the run ends, and where it would end with nothing rounded."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.conventions import state_rounding
from workbook.exercise.steps import Inline, Link
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, as_expr
from workbook.maths.failures import Undecidable
from workbook.maths.matrix_arithmetic import dot
from workbook.maths.spot_check import holds
from workbook.maths.values import as_fraction, entries_of, is_exact, vector
from workbook.topics.descent.walk import Ending, Walk, confirmed_walk
from workbook.topics.descent.write_up import WriteUp, require_clear_rounding

# A sum of squares that has grown this many times over has not merely wobbled.
_RUNAWAY = 10**6
_NOTICEABLE = Fraction(1, 10**12)


def add_remarks(page: WriteUp, diverges: Callable[[], bool] | None) -> None:
    """`diverges` is None for a run whose future depends on the samples that would come next."""
    shown = (entry for step in page.asked for result in step.results for entry in entries_of(result.computed))
    state_rounding(page.working, shown, goes_on=True)
    _remark_on_ending(page, diverges)
    if page.working.settings.rounding == "carried" and len(page.shown) == page.count:
        # The unrounded run is an aside, so its failure is not the exercise's.
        with suppress(InputError):
            _remark_on_rounding(page)


def _remark_on_ending(page: WriteUp, diverges: Callable[[], bool] | None) -> None:
    """Says that a run diverges only where that is certain. A mere rise of the function is reported as one."""
    working, point, following = page.working, page.notation.point, page.count + 1
    if page.walk.ending is Ending.OVERFLOW:
        working.remarks.say("descent.overflow", step=following, largest=as_expr(10) ** limits.DESCENT_EXPONENT)
        return
    if page.walk.ending is Ending.OUT_OF_RANGE:
        working.remarks.say("descent.out-of-range", step=following)
    if page.descent.optimiser.name:
        _remark_on_optimiser(page)
    elif diverges and diverges():
        working.remarks.say("descent.diverges")
    elif _has_barely_moved(page.walk, working.settings.carried_places):
        return
    elif diverges and _bounces(page):
        working.remarks.say("descent.bounces", back=working.claim(point(page.count), point(page.count - 2)))
    else:
        _remark_on_rise(page, by_samples=diverges is None)


def _remark_on_optimiser(page: WriteUp) -> None:
    """A rise need not mean that the rate is too large, since an optimiser does not follow the gradient alone."""
    remarks, name, changes = page.working.remarks, page.descent.optimiser.name, _changes(page)
    if rose := _first_rise(page):
        remarks.say("optimisers.rose-newton" if name == "newton" else "optimisers.rose", **rose)
    elif changes and all(change < -_NOTICEABLE for change in changes):
        remarks.say("descent.fell", function=page.notation.function, count=page.count)
    remarks.say(f"optimisers.means-{name}")


def _changes(page: WriteUp) -> list[Fraction]:
    return [as_fraction(after) - as_fraction(before) for before, after in pairwise(page.heights)]


def _first_rise(page: WriteUp) -> dict[str, Inline]:
    """Returns the first step that goes uphill and the comparison that shows it, for a phrase, or nothing."""
    if step := next((step for step, change in enumerate(_changes(page), 1) if change > _NOTICEABLE), None):
        return {"step": step, "rise": page.working.claim(page.height_at(step), Link(">", page.height_at(step - 1)))}
    return {}


def _has_barely_moved(walk: Walk, places: int | None) -> bool:
    """Whether the run is so near its start that carried rounding alone may have moved it."""
    start = walk.steps[0].before.point
    pairs = (pair for step in walk.steps[-2:] for pair in zip(start, step.after.point, strict=True))
    return places is not None and all(abs(as_fraction(a) - as_fraction(b)) * 10**places <= 1 for a, b in pairs)


def _bounces(page: WriteUp) -> bool:
    """Whether the run is exactly where it was two steps ago, and not from rounding alone."""
    if page.count < 2:
        return False
    earlier, last = page.walk.steps[-2:]
    is_unrounded = all(one.computed == one.value for step in page.asked[-2:] for one in step.results)
    is_back = last.before.point != last.after.point == earlier.before.point
    return is_back and is_unrounded and all(map(is_exact, last.after.point))


def _remark_on_rise(page: WriteUp, *, by_samples: bool) -> None:
    after, before = page.height_at(page.count), page.height_at(0)
    rise = page.working.claim(after, Link(">", before))

    def exceeds(bound: Expr) -> bool:
        try:
            return holds(compute(after, rise.scope.meanings), ">", compute(bound, rise.scope.meanings))
        except Undecidable:
            return False

    if exceeds(before):
        sampled = "has-diverged" if by_samples and exceeds(_RUNAWAY * before) else "rises-by-samples"
        page.working.remarks.say(f"descent.{sampled if by_samples else 'rises'}", rise=rise)
    elif page.heights:
        _remark_on_progress(page, by_samples=by_samples)


def _remark_on_progress(page: WriteUp, *, by_samples: bool) -> None:
    """Says what a run that ends no higher than it began has done on the way."""
    remarks, function = page.working.remarks, page.notation.function
    if rose := _first_rise(page):
        remarks.say("descent.rose-by-samples" if by_samples else "descent.rose", **rose)
    elif all(change < -_NOTICEABLE for change in _changes(page)):
        remarks.say("descent.fell", function=function, count=page.count)
    moves = [
        [as_fraction(b) - as_fraction(a) for a, b in zip(s.before.point, s.after.point, strict=True)]
        for s in page.walk.steps
    ]
    turns = (step for step, pair in enumerate(pairwise(moves), 1) if dot(*pair) < -_NOTICEABLE)
    if turned := next(turns, None):
        remarks.say("descent.turns-by-samples" if by_samples else "descent.overshoots", step=turned, next=turned + 1)


def _remark_on_rounding(page: WriteUp) -> None:
    working, name = page.working, page.notation.point(page.count)
    unrounded = confirmed_walk(page.descent, None, page.count)
    if unrounded.ending is not Ending.FINISHED:
        return
    if (end := unrounded.steps[-1].after.point) != page.walk.steps[-1].after.point:
        require_clear_rounding(vector(end), page.count, working.settings.decimals)
        working.hold(name, vector(end))
        working.remarks.say("descent.unrounded", point=working.exactly(name))
