"""Finds the macros that a MyST, Jupyter Book, Quarto or bookdown site gives to all of its pages."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from workbook.checking.books.project import is_inside, text_in
from workbook.errors import InputError
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers import format_of
from workbook.proofread.readers.definitions import Macro, Macros, from_table
from workbook.proofread.readers.macros import macros_after

_CONFIGS = ("_config.yml", "myst.yml", "_quarto.yml", "_quarto.yaml", "_bookdown.yml", "_output.yml")
_TABLES = (
    ("project", "math"),
    *(("sphinx", "config", f"mathjax{version}_config", "tex", "macros") for version in ("", "3", "4")),
    *(("sphinx", "config", f"mathjax{version}_config", "TeX", "Macros") for version in ("", "2")),
)
_HAS_TABLE = lazy(r"(?i)\b(?:math|macros)[\"']?[ \t]*:")
_INCLUDED = lazy(r"(?<![\w./-])[\w./-]{1,200}\.(?:tex|sty|html)\b")
_SHARED_PAGE = lazy(r"(?i)index\.rmd|.*macros.*\.(?:tex|[qr]?md)")


class Sites:
    def __init__(self) -> None:
        self.macros_in = cache(self._macros_in)

    def _macros_in(self, folder: str) -> Macros:
        """Returns the macros of the nearest site at or above a real folder, within its repository."""
        if configs := [Path(folder, name) for name in _CONFIGS if is_inside(Path(folder, name), folder)]:
            return _site_macros(folder, configs)
        parent = str(Path(folder).parent)
        return {} if parent == folder or os.path.lexists(Path(folder, ".git")) else self.macros_in(parent)


def _site_macros(folder: str, configs: list[Path]) -> Macros:
    settings = "\n".join(map(text_in, configs))
    macros = macros_after(settings, {name: macro for file in configs for name, macro in _in_tables(file).items()})
    pages = sorted(file.name for file in Path(folder).glob("*") if _SHARED_PAGE.fullmatch(file.name))
    for file in (Path(folder, name) for name in dict.fromkeys([*_INCLUDED.findall(settings), *pages])):
        if is_inside(file, folder):
            form = format_of(".tex" if file.suffix == ".sty" else file.suffix)
            macros = macros_after(form.typeset(text_in(file)), macros)
    return macros


def _in_tables(config: Path) -> Macros:
    """The site's own tools report its mistakes, so what cannot be read here only gives no macro."""
    if not _HAS_TABLE.search(text := text_in(config)):
        return {}
    import msgspec.yaml

    macros: dict[str, Macro] = {}
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        settings = msgspec.yaml.decode(text)
        for keys in _TABLES:
            table = settings
            for key in keys:
                table = table.get(key) if isinstance(table, dict) else None
            for name, meaning in table.items() if isinstance(table, dict) else ():
                with suppress(InputError):
                    macros |= from_table(str(name), meaning.get("macro") if isinstance(meaning, dict) else meaning)
    return macros
