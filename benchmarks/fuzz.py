"""Feeds generated and mutated documents to the parser and the checker, and shrinks whatever crashes or hangs them."""

import argparse
import json
import re
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import monotonic
from zipfile import ZipFile

import pikepdf
import typst

from workbook import check
from workbook.errors import InputError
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
# The whole of each format, and then its blocks. ◆ is TeX, ◇ is MathML or Typst, and ▣ is another block.
_PAGE = (
    "<html><body>▣▣▣</body></html>",
    *("<p>$◆=◆$</p>", "<math>◇<mo>=</mo>◇</math>", "<h2>▣</h2>", "<ol><li>▣<li>▣</ol>", "<!--◆-->", "<img alt='◆=◆'>"),
    *("<table><tr><td>▣<td colspan='2'>▣<tr><th>▣</table>", "<script type='math/tex'>◆=◆</script>"),
    *("<script>macros: {k: '◆'}</script>", "2<sup>3</sup> = 9"),
)
FORMATS = {
    ".html": _PAGE,
    ".epub": _PAGE,
    ".ptx": (
        "<pretext xmlns:xi='http://www.w3.org/2001/XInclude'>▣▣▣</pretext>",
        *("<p><m>◆=◆</m></p>", r"<md><mrow>◆\amp=◆</mrow><mrow>=◆</mrow></md>", "<exercise>▣▣</exercise>"),
        *(r"<macros>\def\k{◆}</macros>", "<xi:include href='fuzz.ptx'/>", "<ol><li>▣</li></ol>", "2<times/>3 = 7"),
        "<tabular><row><cell>▣</cell><cell>▣</cell></row></tabular>",
    ),
    ".cnxml": (
        "<document xmlns='http://cnx.rice.edu/cnxml'>▣▣▣</document>",
        *("<para><math>◇<mo>=</mo>◇</math></para>", "<example>▣</example>", "<media alt='◆=◆'/>", "<title>▣</title>"),
        *("<table><row><entry>▣</entry></row></table>", "<list><item>▣</item></list>", "2<sup>3</sup> = 9<newline/>"),
    ),
    ".rst": (
        "▣\n\n▣\n\n▣",
        *(":math:`◆=◆`", ".. math::\n   :label: a\n\n   ◆&=◆\\\\\n   &=◆", "Title\n=====", "1. ▣", ".. note:: ▣"),
        *(".. csv-table::\n\n   ◆,◆\n   1,2", ".. list-table::\n\n   * - ▣\n     - 2", "|a|\n\n.. |a| replace:: ▣"),
    ),
    ".pdf": (
        "▣\n\n▣\n\n▣",
        *("So $◇=◇$.", r"$ ◇ &= ◇ \ &= ◇ $", "= Example", "#columns(2)[▣\n\n▣]", "#underline[▣]", "2 + 2 = 5"),
        *("#table(columns: 2, [▣], [▣], [1], [2], [3], [4])", "#rotate(90deg)[▣]", "#text(5pt)[▣]", "#rect[▣]"),
    ),
}
# The leaves of a formula, and its branches.
_MATHML = (
    ("<mn>2</mn>", "<mn>0.5</mn>", "<mi>x</mi>", "<mi>sin</mi>", "<mo>(</mo>", "<mo>^</mo>", "<mspace width='1em'/>"),
    (
        *(f"<m{tag}>◇◇</m{tag}>" for tag in ("frac", "root", "sup", "over", "under", "fenced", "sqrt", "enclose")),
        *("<mrow>◇<mo>+</mo>◇</mrow>", "<mtable><mtr><mtd>◇</mtd><mtd>◇</mtd></mtr><mtr>◇</mtr></mtable>"),
    ),
)
_TYPST = (
    ("2", "12", "0.5", "x", "pi", '"km"', "dots"),
    (
        *("◇ + ◇", "frac(◇, ◇)", "(◇)^(◇)", "root(◇, ◇)", "abs(◇)", "mat(◇, ◇; ◇, ◇)", "sum_(◇)^(◇) ◇", "binom(◇, ◇)"),
        *("hat(◇)", "overline(◇)", "underbrace(◇, ◇)", "cancel(◇)", "cases(◇, ◇)", "integral_(◇)^(◇) ◇ dif x"),
    ),
)
_PACKAGE = "<p><rootfile full-path='a.opf'/><item id='a' href='a.html'/><itemref idref='a'/></p>"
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


def marked_up(random: Random, suffix: str) -> str:
    (text, *blocks), (leaves, branches) = FORMATS[suffix], _TYPST if suffix == ".pdf" else _MATHML
    for depth in range(4):
        text = _with_choices(text, "▣", blocks if depth < 3 else ["1"], random)
    for choices in (branches, leaves + branches, leaves + branches, leaves):
        text = _with_choices(text, "◇", choices, random)
    return re.sub("◆", lambda _: formula(random, 2) if suffix == ".rst" else escape(formula(random, 2)), text)


def _with_choices(text: str, mark: str, choices: Sequence[str], random: Random) -> str:
    return re.sub(mark, lambda _: random.choice(choices), text)


def _mangle(path: Path, random: Random) -> None:
    """Swaps the operands and operators that draw a PDF's pages."""
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        for page in pdf.pages:
            words = page.Contents.read_bytes().split(b" ")
            for index in random.choices(range(len(words)), k=random.choice((0, 3, 40))):
                words[index] = random.choice([b"0", b"-1", b"99999", b"0.001", b"30", random.choice(words)])
            page.Contents.write(b" ".join(words))
        pdf.save(path, compress_streams=False)


def exercise_file(seed: int, path: Path) -> None:
    """Makes a file in the format of its suffix, and raises unless it is checked or refused."""
    random = Random(seed)
    text = marked_up(random, path.suffix)
    if path.suffix == ".pdf":
        path.with_suffix(".typ").write_text(text, encoding="utf-8")
        typst.compile(path.with_suffix(".typ"), output=path)
        _mangle(path, random)
    elif path.suffix == ".epub":
        with ZipFile(path, "w") as book:
            for name, part in {"META-INF/container.xml": _PACKAGE, "a.opf": _PACKAGE, "a.html": text}.items():
                book.writestr(name, mutated(part, random) if random.random() < 0.3 else part)
    else:
        path.write_text(mutated(text, random), encoding="utf-8")
    content = bytearray(path.read_bytes())
    for index in random.choices(range(len(content)), k=random.choice((0, 0, 0, 5))):
        content[index] = random.randrange(256)
    path.write_bytes(content)
    checked = check(path)
    checked.render(show_unchecked=True)
    checked.render("html")
    if path.suffix == ".pdf":
        with suppress(InputError):
            check(path, annotate=path.with_stem("marked"))


def _give_up(*_: object) -> None:
    raise TimeoutError


def _failure(run: Callable[..., None], *arguments: object) -> str | None:
    signal.alarm(_SECONDS_FOR_ONE)
    try:
        run(*arguments)
    except Exception as error:  # noqa: BLE001 - any exception is what this looks for
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
    finally:
        signal.alarm(0)
    return None


def _shrunk(text: str, suffix: str, failure: str) -> str:
    for width in () if failure.startswith("TimeoutError") else (32, 8, 3, 1):
        for start in reversed(range(0, len(text), width)):
            if _failure(exercise, shorter := text[:start] + text[start + width :], suffix) == failure:
                text = shorter
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--suffixes", nargs="+", default=[*SUFFIXES, *FORMATS], choices=[*SUFFIXES, *FORMATS])
    options = parser.parse_args()
    signal.signal(signal.SIGALRM, _give_up)
    random, stop, count = Random(options.seed), monotonic() + options.seconds, 0
    seen: set[str | None] = {None}
    while monotonic() < stop:
        count += 1
        if (suffix := random.choice(options.suffixes)) in FORMATS:
            with TemporaryDirectory() as folder:
                failure = _failure(exercise_file, seed := random.getrandbits(32), Path(folder, f"fuzz{suffix}"))
            if failure not in seen:
                print(failure, suffix, f"from exercise_file's seed {seed}", flush=True)
        else:
            text = mutated(random.choice((document, document, formula))(random), random)
            if (failure := _failure(exercise, text, suffix)) and failure not in seen:
                print(failure, suffix, repr(_shrunk(text, suffix, failure)), flush=True)
        seen.add(failure)
    seen.remove(None)
    print(f"{count:,} documents, {len(seen)} kinds of failure")
    sys.exit(bool(seen))


if __name__ == "__main__":
    main()
