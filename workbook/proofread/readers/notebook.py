"""Takes the Markdown cells out of a Jupyter notebook."""

from workbook.errors import InputError
from workbook.files.decoding import with_newlines

_CURE = "Open it in Jupyter and save it again."


def markdown_cells(text: str) -> dict[int, str]:
    """Returns each Markdown cell by its number among all the cells."""
    import json

    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the notebook is not valid JSON ({error.msg}). {_CURE}") from None
    except (RecursionError, ValueError):
        notebook = None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise InputError(f"the notebook has no list of cells. {_CURE}")
    return {
        number: _source(number, cell) for number, cell in enumerate(cells, 1) if cell.get("cell_type") == "markdown"
    }


def _source(number: int, cell: dict[str, object]) -> str:
    source = cell.get("source", "")
    lines = source if isinstance(source, list) else [source]
    if not all(isinstance(line, str) for line in lines):
        raise InputError(f"cell {number}: its source is not text. {_CURE}")
    return with_newlines("".join(map(str, lines)))
