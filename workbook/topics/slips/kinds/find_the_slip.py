"""Shows another kind's exercise worked with one known mistake, which the student finds and mends."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.exercise import readers
from workbook.exercise.answer_types import Answer, AnswerType, NumberAnswer, type_of
from workbook.exercise.keys import fill, is_drawn, key, left_out, read_keys
from workbook.exercise.kind import Answers, Kind
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Link, Role, Solution
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Derivative, Expr, Matrix, Name, Tuple, total, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.values import is_exact
from workbook.topics import find_kind
from workbook.topics.calculus.drawn_functions import HARDER_RULES, RULES
from workbook.topics.calculus.kinds import derivative, gradient, tangent
from workbook.topics.descent import regression_keys
from workbook.topics.descent.kinds import descent
from workbook.topics.matrices.keys import matrix_type
from workbook.topics.matrices.kinds import matrix, matrix_law, norm
from workbook.topics.regression.kinds import metrics, normal_equation, prediction
from workbook.topics.slips import trail_scripts
from workbook.topics.slips.trail import Slip, Trail
from workbook.topics.slips.trail_scripts import Prompts

_ATTEMPTS, _LARGEST_VALUE = 40, 60
_USUAL = "regression-descent"
_SERVED = (
    *(_USUAL, "descent", "derivative", "gradient", "tangent"),
    *("matrix", "matrix-law", "norm", "metrics", "prediction", "normal-equation"),
)
# One operation would leave only one line to choose from.
_EXPRESSIONS = ("AB + BC", "(A + B)C - AB", "A^-1 B + C", "(AB)^T C", "C - AB^-1", "2AB - CA")


@dataclass(frozen=True, kw_only=True)
class Keys:
    of: str = key(readers.one_of(*_SERVED), "The kind to work, whose keys apply too.", _USUAL)
    mistake: str = key(readers.text, "Which known mistake to make, such as `gradient-added` or `inner-lost`.")
    step: int = key(readers.whole(1, limits.SLIP_LINES), "The number of the wrong line of the working.")


@dataclass(frozen=True, kw_only=True)
class _Regression(regression_keys.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _Descent(descent.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _Derivative(derivative.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _Gradient(gradient.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _Tangent(tangent.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _Matrix(matrix.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _MatrixLaw(matrix_law.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _Norm(norm.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _Metrics(metrics.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _Prediction(prediction.Keys, Keys): ...


@dataclass(frozen=True, kw_only=True)
class _NormalEquation(normal_equation.Keys, Keys): ...


_SCRIPTS: dict[str, tuple[type[Keys], Callable[[Trail, Any, Prompts], None]]] = {
    _USUAL: (_Regression, trail_scripts.regression),
    "descent": (_Descent, trail_scripts.descent),
    "derivative": (_Derivative, trail_scripts.derivative),
    "gradient": (_Gradient, trail_scripts.gradient),
    "tangent": (_Tangent, trail_scripts.tangent),
    "matrix": (_Matrix, trail_scripts.matrix_expression),
    "matrix-law": (_MatrixLaw, trail_scripts.matrix_law),
    "norm": (_Norm, trail_scripts.norm),
    "metrics": (_Metrics, trail_scripts.metrics),
    "prediction": (_Prediction, trail_scripts.prediction),
    "normal-equation": (_NormalEquation, trail_scripts.normal_equation),
}


class _OfAnother(Kind[Keys]):
    """A kind whose keys include those of the kind that `of` names."""

    def read(self, table: Mapping[str, object], also: tuple[str, ...] = ()) -> Keys:
        of = read_keys(Keys, {"of": table.get("of", _USUAL)}).of
        return self.settle(read_keys(_SCRIPTS[of][0], table, also))


def settle(asked: Keys) -> Keys:
    kind = find_kind(asked.of)
    if not is_drawn(asked.mistake) and asked.mistake not in kind.mistakes:
        raise InputError(f"`mistake`: {asked.of} has no `{asked.mistake}`. {suggestion(asked.mistake, kind.mistakes)}")
    settled: Keys = kind.settle(asked)
    return settled


def draw(asked: Keys, random: Random) -> Keys | None:
    kind: Kind[Keys] = find_kind(asked.of)
    places: list[Slip] = []
    is_open = bool(set(left_out(asked)) - {"mistake", "step"})
    for attempt in range(_ATTEMPTS if is_open else 1):
        # The other kind must not take our own two keys for ones that it has to draw.
        keys: Keys = _with_several_lines(fill(asked, mistake="", step=0), random)
        keys = kind.complete(kind.settle(keys), random)
        prompts = _prompts(cache(partial(_posed, keys, Settings())))
        # A draw is not told the settings, so it prefers a slip that shows with hardly any decimals.
        settings = Settings(decimals=1) if is_open and attempt < _ATTEMPTS // 2 else Settings()
        places = _trail(keys, prompts, settings).places
        fitting = [
            slip
            for slip in places
            if (is_drawn(asked.step) or slip.line == asked.step)
            and (is_drawn(asked.mistake) or slip.mistake == asked.mistake)
        ]
        # Each mistake is as likely as another, however many lines have a place for it.
        mistakes = list(dict.fromkeys(slip.mistake for slip in fitting))
        for mistake in random.sample(mistakes, len(mistakes)):
            slip = random.choice([slip for slip in fitting if slip.mistake == mistake])
            with suppress(InputError):
                if _trail(keys, prompts, Settings(), slip).places:
                    return replace(keys, mistake=slip.mistake, step=slip.line)
    raise _no_place(places, "`mistake` and `step` fit no line of the working. Leave them out, or choose from")


def _with_several_lines(asked: Any, random: Random) -> Any:
    """Draws a function or an expression in which more than one line could be the wrong one."""
    if asked.of == "matrix" and is_drawn(asked.matrices) and not asked.operation:
        return fill(replace(asked, size=asked.size or 2), find=random.choice(_EXPRESSIONS))
    if asked.of not in ("derivative", "gradient", "tangent") or not is_drawn(asked.f):
        return asked
    variables: tuple[Name, ...] = asked.variables if asked.of == "gradient" else (asked.variable,) * 2
    # Further from 0, the powers in these functions are too large to work by hand.
    at, terms = Fraction(random.choice((-1, 1))), list[Expr]()
    while len(terms) < len(variables):
        x, rule = variables[len(terms)], getattr(asked, "rule", None) or random.choice(HARDER_RULES)
        if (term := RULES[rule](x, random)) is not None and not (is_drawn(asked.at) and _is_unwieldy(term, x, at)):
            terms.append(term)
    keys = fill(asked, f=total(terms), at=(at,) * len(variables) if asked.of == "gradient" else at)
    try:
        return find_kind(asked.of).settle(keys)
    except InputError:
        # The function is undefined at the point, so the kind's own draw must find one.
        return asked


def _is_unwieldy(term: Expr, x: Name, at: Fraction) -> bool:
    """Whether the value or the slope is so long at the point that the arithmetic would hide the calculus."""
    try:
        values = compute(Tuple((term, Derivative(term, x))), {x: at}).entries
    except Undecidable:
        return False
    return any(max(abs(value), value.denominator if is_exact(value) else 1) > _LARGEST_VALUE for value in values)


def work(given: Keys, working: Working) -> Answers:
    settings = working.settings
    posed, slip = _posed(given, settings), Slip(given.step, given.mistake)
    prompts = _prompts(lambda: posed)
    trail = _trail(given, prompts, settings, slip)
    if slip not in trail.places:
        cause = f"`mistake` {given.mistake} changes nothing at `step` {given.step} with these numbers and `decimals`"
        raise _no_place(_trail(given, prompts, settings).places, f"{cause}. Set both to one of")

    working.question.say("set")
    working.question.close()
    for block in posed.question:
        working.question.add(block)
    working.question.close()
    working.question.say("question", count=settings.decimals)
    # The sheet alone prints the false line as the student wrote it.
    for number, line in enumerate(trail.lines, 1):
        working.aids.say("line", number=number, about=line.about)
        working.aids.show(line.shown)
        working.steps.say("line", number=number, about=line.about)
        if line.shown.role is not Role.SLIP:
            working.steps.show(line.shown)
            continue
        *sound, last = line.shown.links
        working.steps.show(replace(line.shown, links=(*sound, Link("≠", last.side)), role=Role.CLAIM))
        working.steps.say("wrong", mistake=working.phrase(f"mistakes.{given.mistake}"))
        working.steps.show(line.right)
        if number < len(trail.lines):
            working.steps.say("carried")
            working.steps.close()

    right, working.keeps_small = trail.lines[given.step - 1], trail.working.keeps_small
    others = {_form(line.shown.sides[-1]) for line in trail.lines if line.shown.role is not Role.SLIP}
    step = NumberAnswer(given_away=_form(right.right.sides[-1]) not in others)
    working.part("step", working.phrase("step-prompt"), working.phrase("step", number=given.step), given.step, step)
    mended = replace(right.right, links=right.right.links[-1:])
    working.part("value", working.phrase("value-prompt"), mended, right.answer, _type_of(right.answer, given))
    return {"step": given.step, "value": right.answer}


def _form(result: Expr) -> tuple[tuple[int, ...], bool]:
    """What a quiz's boxes would tell of a result: how many each row has, and whether it is a formula."""
    array = next((node for node in result.walk() if isinstance(node, Matrix | Tuple)), Tuple((result,)))
    rows = array.rows if isinstance(array, Matrix) else [array.items]
    return tuple(map(len, rows)), bool(variables_of(result))


def _type_of(answer: Answer, given: Any) -> AnswerType:
    """The mended value is read as the kind that was worked would read it."""
    if hasattr(given, "matrices"):
        return matrix_type(given.matrices)
    variables = [given.variable] if hasattr(given, "variable") else getattr(given, "variables", ())
    return type_of(answer, variables, getattr(given, "f", None))


def _carried(settings: Settings) -> Settings:
    """A line can be checked against those above it only if it uses their results as they are printed."""
    return replace(settings, rounding="carried", figures=False)


def _posed(given: Keys, settings: Settings) -> Solution:
    working = Working(given.of, _carried(settings))
    return working.finish(find_kind(given.of).work(given, working))


def _prompts(posed: Callable[[], Solution]) -> Prompts:
    return lambda: [part.prompt for part in posed().parts]


def _trail(given: Keys, prompts: Prompts, settings: Settings, slip: Slip | None = None) -> Trail:
    trail = Trail(Working(given.of, _carried(settings)), find_kind(given.of).mistakes, slip)
    try:
        _SCRIPTS[given.of][1](trail, given, prompts)
    except Undecidable as error:
        raise InputError(
            f"the working cannot go on after the slip: {error}. Give another `step` or `mistake`."
        ) from None
    return trail


def _no_place(places: list[Slip], opening: str) -> InputError:
    if not places:
        return InputError("no known mistake would change a line of this working. Set another exercise.")
    lines = {slip.mistake: [str(other.line) for other in places if other.mistake == slip.mistake] for slip in places}
    choices = "; ".join(f"{mistake} at {', '.join(numbers)}" for mistake, numbers in lines.items())
    return InputError(f"{opening}: {choices}.")


KIND: Kind[Keys] = _OfAnother(
    name="find-the-slip",
    summary="Find and mend the one wrong line in a worked solution of another kind.",
    example='of = "regression-descent"\nmethod = "sag"\nmistake = "sag-seen"',
    keys=Keys,
    settle=settle,
    draw=draw,
    prefers=lambda asked, given, decimals: find_kind(given.of).prefers(asked, given, decimals),
    space=0,
    work=work,
)
