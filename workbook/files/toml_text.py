"""Reads TOML with exact decimals, and explains the slips that people make in it."""

import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation

from workbook import limits
from workbook.errors import InputError, errors_in

_LATEX_CURE = "Put text that has backslashes in single quotes, as in f = '\\tan x'."
# In double quotes TOML reads `\tan x` as a tab and `an x`, which is a formula too, and the wrong one.
_SWALLOWED_COMMAND = re.compile(r"[\f\x08]|\r(?=[a-z])|\t(?=an|heta|imes|frac|ext|op|au|ilde)|\n(?=abla)")
# tomllib needs time and memory as the square of the parts in `a.b.c`.
_DEEP_KEY = re.compile(rf"(?:\.[A-Za-z0-9_-]++){{{limits.NESTING}}}")
_CURES = (
    (r"[“”‘’]", "Use straight quotes, not curly ones."),
    (r'".*\\', _LATEX_CURE),
    (r"[\xa0\u2000-\u200b\u202f\u3000\ufeff]", "The line has an unusual space. Type its spaces again."),
    (r"[，＝［］−]", "Type commas, brackets, `=` and `-` as plain ASCII."),
    (r"\b(True|False|TRUE|FALSE)\b", "Write true and false in small letters."),
    (r"^[^=]*=\s*[-+]?\d+,\d+\s*$", "Write a decimal with a point, as in 0.5, and a list in brackets, as in [1, 2]."),
    (r"(?<![\w.])\.\d|\d\.(?!\d)", "Write a digit on each side of a decimal point, as in 0.5."),
    (r"^[^=]*=[^\"']*([A-Za-z/^]|[^\x00-\x7f])", 'Put text, formulas and fractions in quotes, as in "1/3".'),
)


class _NotToml(InputError):
    """The text breaks TOML's syntax, as opposed to one of our limits."""


_THOUSANDS = re.compile(r"\d{1,3},0\d\d(?![\d.])")


def read_toml(text: str) -> dict[str, object]:
    if _DEEP_KEY.search(text):
        raise InputError(f"a key is nested more than {limits.NESTING} deep. Check its dots.")
    try:
        return tomllib.loads(text, parse_float=_decimal)
    except tomllib.TOMLDecodeError as error:
        raise _NotToml(_explained(str(error), text)) from None
    except (ValueError, InvalidOperation):
        raise InputError(f"a number has more than {limits.NUMBER_DIGITS} digits. Use a shorter one.") from None
    except RecursionError:
        raise InputError("lists are nested too deeply. Check the brackets.") from None


def _decimal(text: str) -> Decimal:
    # Only what would take long to make a fraction of is stopped here. The reader of a key names that key.
    if len(text) > 10 * limits.NUMBER_DIGITS:
        raise ValueError(text)
    return Decimal(text)


def refuse_swallowed_latex(table: dict[str, object]) -> None:
    for name, value in table.items():
        if isinstance(value, str) and (found := _SWALLOWED_COMMAND.search(value)):
            escape = repr(found[0])[1:-1].replace("x0c", "f").replace("x08", "b")
            raise InputError(f"`{name}`: in double quotes, `{escape}` is a control character. {_LATEX_CURE}")


def read_assignments(assignments: Iterable[str]) -> dict[str, object]:
    """Reads the command line's `key=value` words. A value is TOML or, failing that, bare text."""
    table: dict[str, object] = {}
    for assignment in assignments:
        name, equals, value = map(str.strip, assignment.partition("="))
        if not (name and equals):
            raise InputError(f'`{assignment[:80]}` is not key=value. Quote a value with spaces, as in f="sin 2x".')
        if name in table:
            raise InputError(f"`{name}` is given twice. Keep one.")
        with errors_in(f"`{name}`"):
            table[name] = _value(value)
    refuse_swallowed_latex(table)
    return table


def _value(text: str, depth: int = 0) -> object:
    try:
        table = read_toml(f"value = {text}")
    except _NotToml:
        # A shell takes the quotes out of ["x", "y"] and ["1/3", 1].
        items = _list_items(text) if depth < limits.NESTING else []
        if len(items) < 2:
            return text
        refuse_thousands(text)
        return [_value(item, depth + 1) for item in items]
    # On a command line, `#` starts no comment.
    is_whole = len(table) == 1 and ("#" not in text or isinstance(table["value"], str | list | dict))
    return table["value"] if is_whole else text


def _list_items(text: str) -> list[str]:
    """Splits `[a, [b, c]]` at its own commas. Text that is not one bracketed list has no items."""
    if not (text.startswith("[") and text.endswith("]")):
        return []
    items, start, depth = [], 1, 0
    for place, character in enumerate(text[1:-1], 1):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return []
        if character == "," and depth == 0:
            items.append(text[start:place].strip())
            start = place + 1
    return [*items, text[start:-1].strip()]


def _explained(message: str, text: str) -> str:
    reason, _, place = message.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    found = re.match(r"line (\d+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1].strip()
    if reason.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        cure = "Give each key once, and start each exercise with [[exercise]]."
    else:
        fitting = (cure for pattern, cure in _CURES if re.search(pattern, lines[number - 1][:400]))
        cure = next(fitting, "Write key = value, and close each quote and bracket.")
    return f"line {number}: this is not TOML ({reason[:1].lower()}{reason[1:]}). {cure}\n    {line[:120]}"


def refuse_thousands(listed: str) -> None:
    if grouped := _THOUSANDS.search(listed):
        raise InputError(f"`{grouped[0]}` looks like one number. Write it with no comma.")
