"""An instructor's own question: a prompt, values that are fixed or drawn, and formulas that we work and verify."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError, errors_in, suggestion
from workbook.exercise import readers
from workbook.exercise.answer_types import type_of
from workbook.exercise.conventions import state_angles, state_meanings
from workbook.exercise.keys import DRAWN, is_drawn, key, read_keys
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Lines
from workbook.exercise.markup import LANGUAGES
from workbook.exercise.placeholders import Filled, fill_in
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Listing, Phrase, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name
from workbook.maths.failures import Undecidable
from workbook.maths.names import free_names, names_needed
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_exact
from workbook.topics.own.calculation import Use, label_of, lines_of, results_of
from workbook.topics.own.filling import Texts
from workbook.topics.own.formulas import Plan, Step, plan_of
from workbook.topics.own.hidden_values import copied_by, hidden_values, stated_in, used_by
from workbook.topics.own.key_lines import show_step, state_function
from workbook.topics.own.mistakes import MISTAKES, is_telling, with_mistake
from workbook.topics.own.texts import (
    Address,
    Text,
    listed,
    read_lines,
    read_text,
    read_words,
    require_keys,
    versions_of,
)
from workbook.topics.own.units import unit_asked
from workbook.topics.own.values import Drawn, Recipe, choose_values, describe, named_values, read_values
from workbook.topics.own.written_out import Values


@dataclass(frozen=True, kw_only=True)
class Mistake:
    formula: str | None = key(read_words, "What a student works out in place of the right formula.", None)
    say: Text | None = key(read_text, "What went wrong, in plain words.", None)
    name: str | None = key(read_words, "Its name in reports and for `find-the-slip`.", None)


@readers.reads("a list of tables")
def _mistakes(raw: object) -> tuple[Mistake, ...]:
    items = listed(raw, limits.OWN_OPTIONS)
    mistakes = tuple(read_keys(Mistake, item if isinstance(item, Mapping) else {}) for item in items)
    for mistake in mistakes:
        if not (mistake.formula and mistake.say):
            raise InputError('each needs both keys, as in { formula = "w x", say = "the bias was left out" }.')
        if any(re.search(r"\$.*\$|<<", words) for words in versions_of(mistake.say).values()):
            raise InputError("`say` is plain text, as it also goes into spreadsheets. Leave out `$…$` and `<<…>>`.")
        if mistake.name in MISTAKES:
            raise InputError(f"`{mistake.name}` is a built-in mistake. Choose another `name`.")
    return mistakes


@readers.reads("a list of texts")
def _labels(raw: object) -> tuple[str, ...]:
    return tuple(
        " ".join(read_words(str(item) if type(item) is int else item).split())
        for item in listed(raw, limits.VECTOR_ENTRIES)
    )


@dataclass(frozen=True, kw_only=True)
class Formula:
    formula: str = key(read_words, "A name, `=` and a formula.", "")
    say: Text | None = key(read_text, "A sentence that comes before its working.", None)
    labels: tuple[str, ...] | None = key(_labels, "Its value, counted from 1, picks the one that is the answer.", None)
    mistakes: tuple[Mistake, ...] | None = key(_mistakes, "Wrong formulas, each with its feedback.", None)


@readers.reads(f"a list of up to {limits.OWN_NAMES} texts or tables")
def _formulas(raw: object) -> tuple[Formula, ...]:
    tables = (item if isinstance(item, Mapping) else {"formula": item} for item in listed(raw, limits.OWN_NAMES))
    return tuple(read_keys(Formula, table) for table in tables)


@dataclass(frozen=True, kw_only=True)
class Keys:
    prompt: Text | None = key(read_text, "Required. The question, in Markdown with LaTeX. `<<a>>` is a's value.", None)
    values: Mapping[str, Any] | None = key(
        read_values,
        "For each name: a number, vector or matrix; `{from, to, step}` or `{one_of}`, perhaps with `size`; "
        "or a formula of earlier values.",
        None,
    )
    conditions: tuple[str, ...] | None = key(read_lines, 'What each draw must meet, such as "a != 0".', None)
    formulas: tuple[Formula, ...] | None = key(
        _formulas, 'Required. The working, in order: "z = w x + b", or `{formula, say, labels, mistakes}`.', None
    )
    ask: tuple[str, ...] | None = key(read_lines, "The names that the student finds. By default, the last.", None)
    hidden: tuple[str, ...] | None = key(
        read_lines, "Values that the sheet must not state. By default, those that the prompt's values fix.", None
    )
    explanation: Text | None = key(read_text, "Markdown that follows the answer in the key.", None)
    # What `values` held, while some are still to be drawn.
    recipe: Recipe = field(default_factory=dict)


def plan_for(keys: Keys) -> Plan:
    return plan_of(tuple(keys.recipe or keys.values or ()), tuple(item.formula for item in keys.formulas or ()))


def asked_steps(keys: Keys) -> dict[str, Step]:
    """Returns the step behind each part, by the name that its answer has."""
    plan = plan_for(keys)
    heads = {step.name: step.text.partition("=")[0].strip() for step in plan.steps}
    steps, asked = {step.name: step for step in plan.steps}, {}
    for text in keys.ask or [heads[plan.steps[-1].name]]:
        try:
            name, _ = plan.vocabulary.head(text)
        except InputError:
            name = Name(text)
        if name not in steps:
            raise InputError(f"`ask`: `{text[:80]}` is not the name of a formula. {suggestion(text, heads.values())}")
        asked[heads[name].removesuffix(")").rpartition("(")[0] if steps[name].parameters else heads[name]] = steps[name]
    return asked


def _own_mistakes(keys: Keys) -> Iterator[tuple[str, int, Mistake]]:
    """Yields each with its name, which is by default as in `p-1`, and the place of its formula."""
    for place, item in enumerate(keys.formulas or ()):
        for count, mistake in enumerate(item.mistakes or (), 1):
            yield mistake.name or f"{item.formula.partition('=')[0].strip()}-{count}", place, mistake


def _wrong_formulas(keys: Keys, place: int) -> dict[str, Expr]:
    formulas, wrong = [item.formula for item in keys.formulas or ()], {}
    head = formulas[place].partition("=")[0]
    for name, _, mistake in (one for one in _own_mistakes(keys) if one[1] == place):
        with errors_in(f"`mistakes` of formula {place + 1}"):
            text = f"{head}=" + re.sub(rf"^\s*{re.escape(head.strip())}\s*=", "", mistake.formula or "")
            if (step := plan_of(tuple(keys.recipe or keys.values or ()), (*formulas[:place], text)).steps[-1]).cases:
                raise InputError("a wrong formula cannot have cases. Give the one that a student would use.")
        wrong[name] = step.worked
    return wrong


def own_mistakes(keys: Keys) -> dict[str, Phrase]:
    notes = {}
    for name, _, mistake in _own_mistakes(keys):
        versions = {code: words.strip().rstrip(".。") for code, words in versions_of(mistake.say or "").items()}
        first = next(iter(versions.values()))
        notes[name] = phrase("custom.own-mistake", **{code: versions.get(code, first) for code in LANGUAGES})
    return notes


def _hidden_in(given: Keys) -> set[Name]:
    named = zip(plan_for(given).names, given.values or (), strict=True)
    return {name for name, text in named if text in (given.hidden or ())}


def no_value(given: Keys, error: Undecidable) -> str:
    plan = plan_for(given)
    return f"with {describe(named_values(plan, given.values), plan)}, {error}. Add a condition, or use more `decimals`."


def settle(asked: Keys) -> Keys:
    require_keys(asked, "custom", "prompt", "formulas")
    asked_steps(asked)
    for place, (item, step) in enumerate(zip(asked.formulas or (), plan_for(asked).steps, strict=True)):
        if step.parameters and (item.labels or item.mistakes):
            raise InputError(f"{to_plain(step.lead)} is a function, which takes no `labels` or `mistakes`.")
        _wrong_formulas(asked, place)
    recipe = asked.recipe if is_drawn(asked.values) else asked.values or {}
    for name in asked.hidden or ():
        if name not in recipe:
            raise InputError(f"`hidden`: `{name[:80]}` is not in `values`. {suggestion(name, recipe)}")
    if any(isinstance(item, Drawn) for item in recipe.values()):
        return replace(asked, values=DRAWN, recipe=recipe)
    # With nothing to draw, this only works out the values that follow from others, and tries the conditions.
    return draw(replace(asked, recipe=recipe), Random(0))


def draw(asked: Keys, random: Random) -> Keys:
    plan = plan_for(asked)
    values = choose_values(asked.recipe, plan, asked.conditions or (), random)
    hidden = hidden_values(asked.recipe, plan, asked.prompt or "", asked_steps(asked).values(), asked.hidden)
    return replace(asked, values=values or None, hidden=hidden, recipe={})


class _Texts(Texts):
    def __init__(self, given: Keys, settings: Settings, known: Values) -> None:
        self._plan = plan_for(given)
        says: dict[Address, Text | None] = {
            ("formulas", place, "say"): item.say for place, item in enumerate(given.formulas or ())
        }
        texts = {("prompt",): given.prompt, **says, ("explanation",): given.explanation}
        super().__init__(texts, known, settings.decimals)

    def _place(self, address: Address) -> str:
        return f"`say` of formula {int(address[1]) + 1}" if address[1:] else super()._place(address)

    def _fill(self, words: str, address: Address) -> Filled:
        return fill_in(words, partial(self._write, on_sheet=address == ("prompt",)))

    def _write(self, text: str, *, on_sheet: bool) -> Expr:
        tree, steps = self._plan.vocabulary.formula(text), {step.name for step in self._plan.steps}
        others = (name for name in free_names(tree) if name not in self._plan.names)
        results = [name for name in others if {name, replace(name, sub=None)} & steps]
        if results and on_sheet:
            raise InputError(f"the sheet would give away `{to_plain(results[0])}`. To show it, define it in `values`.")
        return self._value(tree, None if results else write_exact)


def filled_texts(given: Keys, settings: Settings) -> Iterator[tuple[Address, Filled]]:
    try:
        known = results_of(plan := plan_for(given), named_values(plan, given.values), settings.carried_places)
    except Undecidable as error:
        raise InputError(no_value(given, error)) from None
    return _Texts(given, settings, known).filled()


def for_a_slip(asked: Keys, random: Random) -> Keys:
    if sum(not step.parameters for step in plan_for(asked).steps) < 2:
        raise InputError("a slip needs two lines or more to hide among. Split the working into more `formulas`.")
    return asked


def calculate(given: Keys, settings: Settings) -> Lines:
    plan, hidden = plan_for(given), _hidden_in(given)
    labels = {step.name: label for label, step in asked_steps(given).items()}

    own, made = {name for name, *_ in _own_mistakes(given)}, set[str]()

    def wrong(is_seen: bool, formula: Expr, mistake: str) -> Expr | None:
        made.add(mistake)
        return with_mistake(formula, mistake) if is_seen else None

    def use(place: int, step: Step, *, is_part: bool, is_repeat: bool) -> Use:
        # A student cannot go wrong in, or check, a formula of values that they never see.
        is_seen = not step.parameters and not (hidden and hidden & names_needed(step.worked))
        # The prompt says what each part is, and may not name the results on the way there.
        is_new = is_seen and step.name not in labels and not step.cases
        fields = {
            "answer": labels[step.name] if is_part else None,
            # The author has said what their own mistake looks like, however few digits it has.
            "is_telling": lambda *results: bool(made & own) or is_telling(settings.decimals, *results),
            "about": phrase("custom.about", what=step.name, formula=step.worked) if is_new else None,
            "numbered": not is_repeat,
        }
        choices = (given.formulas or ())[place].labels or ()
        return Use(fields, partial(wrong, is_seen), choices, _wrong_formulas(given, place) if own else {})

    def steps() -> Iterator[tuple[Step, Use]]:
        # Parts come in the order of `ask`. Where that goes back, the other formulas are gone through again.
        waiting, is_repeat = list(labels), False
        while waiting:
            for place, step in enumerate(plan.steps):
                if step.name in waiting or step.name not in labels:
                    is_part = waiting[:1] == [step.name]
                    waiting = waiting[is_part:]
                    yield step, use(place, step, is_part=is_part, is_repeat=is_repeat)
            is_repeat = True

    return lines_of(named_values(plan, given.values), steps())


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    plan, asked = plan_for(given), asked_steps(given)
    known = {result.line.name: result.value for result in lines.results if not isinstance(result.line, Found)}
    texts, statements = _Texts(given, working.settings, known), {}
    working.question.add(*texts.blocks("prompt"))
    values, used = {name: working.given(name, known[name]) for name in plan.names}, used_by(plan)
    unstated = used.intersection(values) - stated_in(given.prompt or "", plan)
    secret = unstated & (_hidden_in(given) | copied_by(asked.values(), plan))
    # A student needs every other value that the working uses, whether or not the prompt remembers it.
    for passage, wording, names in (
        (working.question, "take", unstated - secret),
        (working.steps, "given", used - secret),
        (working.steps, "chosen", secret),
    ):
        if chains := [chain for name, chain in values.items() if name in names]:
            passage.say(wording, values=listing(chains))
    for place, step in enumerate(plan.steps):
        for block in texts.blocks("formulas", place, "say"):
            working.steps.add(block)
        # Or the formula would stand beside the sentence that ends the last one, as if it were its reason.
        if place and (items := given.formulas or ())[place - 1].labels and not items[place].say:
            working.steps.say("next", what=step.lead)
        show_step(step, plan.steps[:place], working, lines)
        if choices := (given.formulas or ())[place].labels:
            working.steps.say("label", what=step.name, label=lines[label_of(step)].value)
            if step in asked.values():
                working.question.say("labels", what=step.name, labels=Listing(tuple(dict.fromkeys(choices)), False))
        if step.parameters and step in asked.values():
            statements[step.name] = state_function(step, working, lines)
    # With several parts, the prompt does not say whose unit it is.
    unit = unit_asked(given.prompt or "") if len(asked) == 1 else None
    for label, step in asked.items():
        if picked := lines.named(label_of(step)):
            lines.state(label, picked[-1].value)
            continue
        result = lines[step.name]
        lines.state(label, statements.get(step.name) or lines.stated(result), type_of(result.answer, unit=unit))
    formulas = [step.written for step in plan.steps]
    state_meanings(working, formulas)
    state_angles(working, formulas)
    lines.ask_rounding()
    for block in texts.blocks("explanation"):
        working.remarks.add(block)


def caution(asked: Keys) -> str | None:
    for step in asked_steps(asked).values():
        if step.parameters and not any(map(step.worked.depends_on, step.parameters)):
            return f"`{to_plain(step.lead)}` is asked for as a constant function. For a number, use a plain name."
    return None


KIND = Kind(
    name="custom",
    summary="Ask your own question: give a prompt, values and formulas, and each variant is worked and verified.",
    example="""
        prompt = 'A neuron has $z = <<w>> x + <<b>>$. Find $z$ and $p = 1/(1 + e^{-z})$ at $x = <<x>>$.'
        values.w = { from = -2, to = 2, step = 0.1 }
        values.b = { one_of = [-1, 0.5, 1] }
        values.x = { from = 1, to = 9 }
        conditions = ["w != 0", "abs(z) < 4"]
        formulas = ["z = w x + b", { formula = "p = 1/(1 + e^(-z))", say = "Apply the sigmoid." }]
        ask = ["z", "p"]
    """,
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    no_value=no_value,
    caution=caution,
    mistakes=tuple(MISTAKES),
    own_mistakes=own_mistakes,
    for_a_slip=for_a_slip,
    carries=True,
    wording=("prompt", "say", "explanation", "labels", "mistakes"),
)
