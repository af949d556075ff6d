"""Reads the files with which an instructor replaces our templates."""

from pathlib import Path

from workbook.errors import InputError, suggestion
from workbook.frozen import Frozen
from workbook.render.template_folder import TEMPLATES

PDF_STYLE = "pdf/style.typ"


class Override(Frozen):
    """`name` is that of our template, such as `md/page.jinja`."""

    name: str
    path: Path
    source: str


def overrides_in(folder: Path | None) -> tuple[Override, ...]:
    """Refuses a template under a name that is not one of ours, since it would never be used."""
    if folder is None:
        return ()
    ours = sorted([PDF_STYLE, *(file.relative_to(TEMPLATES).as_posix() for file in TEMPLATES.glob("*/*.jinja"))])
    files = sorted(file for pattern in ("*.jinja", "*.typ", "*/*.jinja", "*/*.typ") for file in folder.glob(pattern))
    found = {file.relative_to(folder).as_posix(): file for file in files if not file.name.startswith(".")}
    for name, file in found.items():
        if name not in ours:
            raise InputError(f"`{file}` has the name of no template that can be replaced. {suggestion(name, ours)}")
    if not found:
        raise InputError(f"`{folder}` holds no templates. Add one such as `md/page.jinja`, or leave out `templates`.")
    return tuple(Override(name, file, _read(file)) for name, file in found.items())


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"The template `{file}` is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"The template `{file}` cannot be read: {error.strerror}.") from None
