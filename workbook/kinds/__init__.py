"""The kinds of exercise. Each is one module with a `KIND`, named as the kind is, and loaded when asked for."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from workbook.errors import InputError, suggestion
from workbook.working.kind import Kind


@cache
def kind_names() -> tuple[str, ...]:
    return tuple(sorted(module.name.replace("_", "-") for module in iter_modules(__path__)))


def find_kind(name: str) -> Kind[Any]:
    wanted = "-".join(name.lower().replace("_", " ").split())
    if wanted not in kind_names():
        raise InputError(f"there is no kind `{name}`. {suggestion(name, kind_names())}")
    kind: Kind[Any] = import_module(f"{__name__}.{wanted.replace('-', '_')}").KIND
    return kind
