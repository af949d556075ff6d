"""Feeds generated and mutated text to the parser and the checker, and shrinks whatever crashes or hangs them."""

import argparse
import json
import signal
import sys
import traceback
from contextlib import suppress
from random import Random
from time import monotonic

from workbook import check
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.parser import parse

SUFFIXES = (".md", ".tex", ".txt", ".ipynb")
_ATOMS = [
    r"0",
    r"1",
    r"2",
    r"7",
    r"12",
    r"0.5",
    r"1,250",
    r"3.14",
    r"1e9",
    r"99999",
    r"x",
    r"y",
    r"n",
    r"A",
    r"x_1",
    r"\pi",
    r"e",
    r"\k",
    r"5\%",
    r"\$3",
    r"30^\circ",
    r"2万",
    r"\ldots",
    r"\infty",
]
_SHAPES = [
    r"◆+◆",
    r"◆-◆",
    r"◆\times◆",
    r"◆/◆",
    r"(◆)",
    r"{◆}^{◆}",
    r"\frac{◆}{◆}",
    r"\sqrt{◆}",
    r"\ln(◆)",
    r"\sin(◆)",
    r"f(◆)",
    r"f'(◆)",
    r"(◆)!",
    r"|◆|",
    r"(◆,◆)",
    r"\binom{◆}{◆}",
    r"\sum_{n=◆}^{◆}◆",
    r"\frac{d}{dx}(◆)",
    r"\log_{◆}◆",
    r"\boxed{◆}",
    r"\underbrace{◆}_{◆}",
    r"\cancel{◆}",
    r"\cancelto{◆}{◆}",
    r"\m{◆}",
    r"{\color{red}◆}",
    r"\num{◆}",
    r"◆\text{km}",
    r"◆+◆+\cdots+◆",
    r"◆\pmod{◆}",
    r"\begin{bmatrix}◆&◆\\◆&◆\end{bmatrix}",
]
_BLOCKS = (
    *("$◆=◆$", "$◆=◆=◆$", "$x=◆$", "$f(x)=◆$", r"\[◆\approx◆\]", "$◆<◆$", "So ◆ = ◆ apples.", "# Example", "modulo 7"),
    *(r"\begin{align}◆&=◆\\&=◆\end{align}", r"$$\begin{array}{rl}◆&=◆\end{array}$$", r"\\(◆=◆\\)", "{math}`◆=◆`"),
    *(r"\def\k{◆}", r"\newcommand{\m}[1]{◆#1}", r"\let\k\m", r"\iffalse ◆ \fi", "```{math}\n◆=◆\n```"),
    *("|$x$|$◆$|\n|-|-|\n|◆|◆|\n|1|2|\n|2|3|", r"\begin{tabular}{cc}$x$&$◆$\\◆&◆\\1&2\\Total&◆\end{tabular}"),
)
_SPLINTERS = (
    *"{}[]()$\\&#%`_^=,.|\n\0²½",
    "$$",
    "<!--",
    "```",
    "&#61;",
    "<b>",
    r"\def",
    r"\input",
    r"\end",
    "workbook: ignore",
)
_SECONDS_FOR_ONE = 5


def _filled(shape: str, random: Random, depth: int) -> str:
    first, *rest = shape.split("◆")
    return first + "".join(formula(random, depth) + part for part in rest)


def formula(random: Random, depth: int = 3) -> str:
    return (
        _filled(random.choice(_SHAPES), random, depth - 1) if depth and random.random() < 0.6 else random.choice(_ATOMS)
    )


def document(random: Random) -> str:
    return "\n\n".join(_filled(block, random, 2) for block in random.choices(_BLOCKS, k=random.randint(1, 5)))


def mutated(text: str, random: Random) -> str:
    for _ in range(random.randint(0, 3)):
        start = random.randint(0, len(text))
        end = start + random.randint(0, 8)
        text = text[:start] + random.choice(("", text[start:end] * 3, random.choice(_SPLINTERS))) + text[end:]
    return text


def exercise(text: str, suffix: str) -> None:
    """Raises if the parser or the checker fails, or if a finding does not quote the text at its place."""
    with suppress(ParseError):
        parse(text)
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": text}]})
    checked = check(text=notebook if suffix == ".ipynb" else text, suffix=suffix)
    assert not checked.errors
    checked.render(show_unchecked=True)
    for finding in checked.findings:
        from_its_line = "\n".join(text.split("\n")[finding.line - 1 :])
        assert from_its_line.startswith(finding.written, finding.column - 1)


def _give_up(*_: object) -> None:
    raise TimeoutError


def _failure(text: str, suffix: str) -> str | None:
    signal.alarm(_SECONDS_FOR_ONE)
    try:
        exercise(text, suffix)
    except Exception as error:  # noqa: BLE001 - any exception is what this looks for
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
    finally:
        signal.alarm(0)
    return None


def _shrunk(text: str, suffix: str, failure: str) -> str:
    for width in () if failure.startswith("TimeoutError") else (32, 8, 3, 1):
        for start in reversed(range(0, len(text), width)):
            if _failure(shorter := text[:start] + text[start + width :], suffix) == failure:
                text = shorter
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    signal.signal(signal.SIGALRM, _give_up)
    random, stop, count = Random(options.seed), monotonic() + options.seconds, 0
    seen = set()
    while monotonic() < stop:
        count += 1
        text, suffix = mutated(random.choice((document, document, formula))(random), random), random.choice(SUFFIXES)
        if (failure := _failure(text, suffix)) and failure not in seen:
            seen.add(failure)
            print(failure, suffix, repr(_shrunk(text, suffix, failure)), flush=True)
    print(f"{count:,} texts, {len(seen)} kinds of failure")
    sys.exit(bool(seen))


if __name__ == "__main__":
    main()
