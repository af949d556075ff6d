"""The instructor's files that shape a paper. A build keeps copies, so that its folder alone can be reprinted."""

from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import Any

from workbook.building.plan import Plan
from workbook.render.templating.overrides import overrides_in

TEMPLATE_COPIES = "sources/templates"


def data_paths(keys: Any) -> dict[str, Path]:
    """Returns the keys that name a file."""
    return {item.name: value for item in fields(keys) if isinstance(value := getattr(keys, item.name), Path)}


def copy_name(path: Path) -> str:
    return f"sources/{_digest(path, path.stat().st_mtime_ns)}/{path.name}"


def source_files(plan: Plan) -> Iterator[tuple[str, Path]]:
    """Yields each file, after the name of its copy."""
    paths = {path for variant in plan.variants for task in variant.tasks for path in data_paths(task.keys).values()}
    yield from ((copy_name(path), path) for path in sorted(paths))
    yield from ((f"{TEMPLATE_COPIES}/{own.name}", own.path) for own in overrides_in(plan.options.templates))


@lru_cache(maxsize=64)
def _digest(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:12]
