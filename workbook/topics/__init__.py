"""The kinds of exercise, by topic. Each is a module in a topic's `kinds` folder, and is loaded when asked for."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from workbook.errors import InputError, suggestion
from workbook.exercise.kind import Kind

# Each topic's folder and title, in the order of a course.
TOPICS = {
    "calculus": "Calculus",
    "matrices": "Vectors and matrices",
    "regression": "Regression",
    "descent": "Optimisation",
    "classification": "Classification",
    "networks": "Neural networks",
    "unsupervised": "Unsupervised learning",
    "slips": "Finding a slip",
    "own": "Your own questions",
}


@cache
def topics_by_kind() -> dict[str, str]:
    files = Path(__file__).parent.glob("*/kinds/[a-z]*.py")
    return dict(sorted((file.stem.replace("_", "-"), file.parts[-3]) for file in files))


def kind_names() -> tuple[str, ...]:
    return tuple(topics_by_kind())


def find_kind(name: str) -> Kind[Any]:
    wanted = "-".join(name.lower().replace("_", " ").split())
    if wanted not in kind_names():
        raise InputError(f"there is no kind `{name}`. {suggestion(name, kind_names())}")
    kind: Kind[Any] = import_module(f"{__name__}.{topics_by_kind()[wanted]}.kinds.{wanted.replace('-', '_')}").KIND
    return kind
