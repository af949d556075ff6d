"""Reruns a descent as a book may have: by another convention, or onward from its own slips."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbook.checking.replay.printed import Address, Printed, Values, by_address
from workbook.frozen import Frozen, replace
from workbook.topics.descent.mistakes import varied
from workbook.topics.descent.regression_keys import Keys as RegressionKeys
from workbook.topics.descent.run import attempt
from workbook.topics.descent.step import Batch, Descent, State, Step, Vector
from workbook.topics.descent.surface import surface
from workbook.topics.regression.loss_forms import LOSSES


class Plan(Frozen):
    descent: Descent
    start: State
    batches: Sequence[Batch]

    def values(self, vary: Callable[[int], Descent] | None = None) -> Values:
        """`vary` gives the descent for each step, counted from 0. A run that breaks off lacks its later values."""
        state, steps = self.start, list[Step]()
        for number, batch in enumerate(self.batches):
            if not (taken := attempt(vary(number) if vary else self.descent, state, [batch]).steps):
                break
            steps += taken
            state = taken[0].after
        return by_address(
            {
                "sample_gradients": [[result.kept for result in step.sample_gradients] for step in steps],
                "gradients": [step.gradient.kept for step in steps],
                "path": [step.point.kept for step in steps],
                "cache": [step.after.cache for step in steps],
            }
        )

    def mistaken(self, mistake: str) -> Values:
        seen: set[int] = set()

        def vary(step: int) -> Descent:
            descent = varied(self.descent, mistake, self.start, self.batches[step], seen)
            seen.update(self.batches[step])
            return descent or self.descent

        return self.values(vary)


class Convention(Frozen):
    """`how` ends the sentence "the whole table is right …". `setting` is the key's value, where a key selects it."""

    how: str
    values: Values
    setting: str | None = None


def plan_of(kind: str, keys: Any, carried_places: int | None) -> Plan | None:
    if isinstance(keys, RegressionKeys):
        return Plan(keys.descent(carried_places), keys.first_state, keys.batches)
    if kind != "descent":
        return None
    descent = Descent(surface(keys.f, keys.variables).slope, keys.rate, carried_places=carried_places)
    return Plan(descent, State(keys.start), [(0,)] * keys.steps)


def conventions(keys: Any, plan: Plan) -> Iterator[Convention]:
    descent, size = plan.descent, len(plan.start.point)
    if isinstance(keys, RegressionKeys):
        yield from _other_keys(keys, descent.carried_places)
    usual = plan.values()
    later = {(name, step + 1, *rest): value for (name, step, *rest), value in usual.items() if name == "path"}
    start = by_address({"path": [plan.start.point]})
    yield Convention("if its rows are counted from the start, which `path` leaves out", {**usual, **later, **start})
    if size > 1:
        yield Convention("if the weights are updated one after another, not all at once", plan.mistaken("in-turn"))
    if isinstance(keys, RegressionKeys) and keys.intercept:
        rotated = {(*address[:-1], (address[-1] - 1) % size): value for address, value in usual.items()}
        yield Convention("if the intercept is written last, not first", rotated)
    if plan.start.cache and descent.averaged:
        yield Convention("if SAG averages over the samples visited so far, not over all", plan.mistaken("sag-seen"))
    if plan.start.cache:
        yield Convention("if SAG keeps a sample's first gradient when it is visited again", plan.mistaken("sag-stale"))
    yield Convention("if the gradient is added, not subtracted", plan.mistaken("gradient-added"))


def _other_keys(keys: RegressionKeys, carried_places: int | None) -> Iterator[Convention]:
    # Two losses can give the same run, so the one that changes less comes first.
    ours = LOSSES[keys.loss]
    losses = sorted(
        LOSSES, key=lambda name: (LOSSES[name].halved != ours.halved) + (LOSSES[name].averaged != ours.averaged)
    )
    changes = [("loss", name, replace(keys, loss=name)) for name in losses if name != keys.loss]
    if keys.method in ("sgd", "sag"):
        methods = (name for name in ("sgd", "sag", "full") if name != keys.method)
        changes += [("method", name, replace(keys, method=name)) for name in methods]
    for name, setting, other in changes:
        plan = Plan(other.descent(carried_places), other.first_state, other.batches)
        yield Convention(f'for {name} = "{setting}", not "{getattr(keys, name)}"', plan.values(), setting)


def followed(plan: Plan, table: Sequence[Printed]) -> Values:
    """Returns what each value comes to when the book's slips before it are taken as they are printed."""
    printed, reached = {value.address: value for value in table}, dict[Address, Any]()

    def adopt(address: Address, vector: Vector) -> Vector:
        entries = []
        for index, entry in enumerate(vector):
            reached[(*address, index)] = entry
            value = printed.get((*address, index))
            entries.append(entry if not value or value.value is None or value.agrees(entry) else value.value)
        return tuple(entries)

    descent = plan.descent
    plan.values(
        lambda step: _AsPrinted(
            lambda sample, point: adopt(
                ("sample_gradients", step, plan.batches[step].index(sample)), descent.slope(sample, point)
            ),
            descent.rate,
            descent.averaged,
            descent.carried_places,
            adopt=lambda name, vector, *inner: adopt((name, step, *inner), vector),
        )
    )
    return reached


@dataclass(frozen=True)
class _AsPrinted(Descent):
    """One step, in which each stage goes on with what `adopt` makes of the stage before."""

    adopt: Callable[..., Vector] = field(kw_only=True)

    def remember(self, cache: tuple[Vector, ...], batch: Batch, fresh: Sequence[Vector]) -> tuple[Vector, ...]:
        stored = super().remember(cache, batch, fresh)
        return tuple(self.adopt("cache", vector, sample) for sample, vector in enumerate(stored))

    def move(self, point: Vector, gradient: Vector) -> Vector:
        return self.adopt("path", super().move(point, self.adopt("gradients", gradient)))
