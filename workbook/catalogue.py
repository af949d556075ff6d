"""Describes the kinds and their keys, from their declarations, for the terminal and for docs/kinds.md."""

import json
from textwrap import dedent, fill
from typing import Any

from workbook.building.drawing.variants import draw_variants
from workbook.building.shaping.keys import Shape
from workbook.building.spec.entry import Placing, read_entry
from workbook.exercise.keys import DRAWN, as_given, describe
from workbook.exercise.kind import Kind
from workbook.exercise.settings import Settings
from workbook.files.toml_text import read_toml
from workbook.topics import TOPICS, find_kind, topics_by_kind

_WIDTH = 100
_SHARED = Placing, Shape, Settings


def list_kinds() -> str:
    topics = (f"{title}\n{_columns([(one.name, one.summary) for one in kinds])}\n\n" for title, kinds in _by_topic())
    return f"{''.join(topics)}`workbook kinds KIND` shows a kind's keys and an example to paste."


def _by_topic() -> list[tuple[str, list[Kind[Any]]]]:
    return [
        (title, [find_kind(name) for name, its_topic in topics_by_kind().items() if its_topic == topic])
        for topic, title in TOPICS.items()
    ]


def describe_kind(name: str) -> str:
    kind = find_kind(name)
    keys = _columns([(key, f"{about} ({wanted}; {absent})") for key, wanted, absent, about in _key_rows(kind.keys)])
    shared = fill(f"Every kind also takes {', '.join(key for keys in _SHARED for key in describe(keys))}.", _WIDTH)
    named = fill(_parts_and_quantities(kind).replace("`", ""), _WIDTH)
    return f"{kind.name}: {kind.summary}\n\n{keys}\n\n{shared}\n\n{named}\n\n{example(kind)}"


def _parts_and_quantities(kind: Kind[Any]) -> str:
    """Works the example to find what `ask`, follow-on formulas and placeholders can name."""
    from workbook.building.shaping.quantities import quantities_of

    entry = read_entry({"kind": kind.name} | read_toml(dedent(kind.example)), Settings(figures=False))
    [[given]] = draw_variants([entry], 1, 0).variants
    solution, results = kind.worked(given, entry.settings)
    parts, quantities = (
        ", ".join(f"`{name}`" for name in names) or "none"
        for names in ([part.name for part in solution.parts], quantities_of(given, results, solution))
    )
    return f"Parts of the example: {parts}. Its named quantities: {quantities}."


def example(kind: Kind[Any]) -> str:
    return f'[[exercise]]\nkind = "{kind.name}"\n{dedent(kind.example).strip()}'


def reference_page() -> str:
    sections = [
        "# Kinds of exercise",
        "`python -m workbook.catalogue` prints this page from the code. `workbook kinds KIND` shows one section.",
    ]
    links = ((title, ", ".join(f"[{one.name}](#{one.name})" for one in kinds)) for title, kinds in _by_topic())
    sections.append("\n".join(f"- **{title}:** {names}" for title, names in links))
    for title, kinds in _by_topic():
        sections.append(f"## {title}")
        for kind in kinds:
            sections += [f"### {kind.name}", kind.summary, _table(kind.keys), f"```toml\n{example(kind)}\n```"]
            sections.append(_parts_and_quantities(kind))
    return "\n\n".join([*sections, "## Keys that every kind takes", _table(*_SHARED)])


def _key_rows(keys: type) -> list[tuple[str, str, str, str]]:
    """Returns each key's name, its type and range, what happens when it is left out, and its meaning."""
    defaults, rows = as_given(keys(), steering=True), []
    for name, (info, default) in describe(keys).items():
        about = info.about.removeprefix("Required. ")
        if name in defaults:
            absent = f"default {json.dumps(defaults[name], ensure_ascii=False)}"
        else:
            absent = "drawn if left out" if default is DRAWN else "optional" if about == info.about else "required"
        rows.append((name, info.read.wanted, f"{absent}; steers the draw" if info.steers else absent, about))
    return rows


def _table(*groups: type) -> str:
    rows = [(f"`{name}`", *rest) for keys in groups for name, *rest in _key_rows(keys)]
    cells = [("key", "type", "use", "meaning"), ("---",) * 4, *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells)


def _columns(rows: list[tuple[str, str]]) -> str:
    width = max(len(name) for name, _ in [("", ""), *rows]) + 2
    return "\n".join(
        fill(text, _WIDTH, initial_indent=f"  {name:<{width}}", subsequent_indent=" " * (width + 2))
        for name, text in rows
    )


if __name__ == "__main__":
    print(reference_page())
