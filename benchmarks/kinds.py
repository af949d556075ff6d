"""Builds many variants of every kind and drawing rule, in both rounding modes, as Markdown with no figures."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent
from time import process_time

import workbook
from workbook.topics import find_kind, kind_names

MODES = ("exact", "carried")
METHODS = ("full", "sgd", "minibatch", "sag")
RULES = {
    "derivation": ("of", ("normal-equation", "ridge", "loss-gradient")),
    "derivative": (
        "rule",
        ("power", "exponential", "logarithm", "trigonometric", "sum", "product", "quotient", "chain"),
    ),
    "fit": ("method", ("normal", *METHODS)),
    "matrix": ("operation", ("sum", "difference", "scale", "transpose", "product", "inverse")),
    "matrix-law": ("law", ("commutative", "associative", "identity", "transpose")),
    "regression-descent": ("method", METHODS),
}
# The instructor writes these, so their examples stand in, and the instructor decides how many draws there are.
OWN_QUESTIONS = ("choice", "custom")


@dataclass(frozen=True)
class Case:
    kind: str
    rule: str = ""
    keys: str = ""

    @property
    def name(self) -> str:
        return f"{self.kind} {self.rule}".strip()


def cases_of(kind: str) -> Iterator[Case]:
    key, rules = RULES.get(kind, ("", ()))
    if kind in OWN_QUESTIONS:
        yield Case(kind, keys=dedent(find_kind(kind).example))
    elif kind == "find-the-slip":
        served = [of for of in kind_names() if find_kind(of).can_hide_a_slip and of not in OWN_QUESTIONS]
        yield from (Case(kind, of, f'of = "{of}"') for of in served)
    elif key not in ("method", "of") or kind == "derivation":
        yield Case(kind)
    # A derivation whose topic alone is given is the general one, which has nothing to draw.
    more = 'loss = "drawn"\nsamples = "drawn"' * (kind == "derivation")
    yield from (Case(kind, rule, f'{key} = "{rule}"\n{more}') for rule in rules)


def measure(case: Case, mode: str, variants: int, parent: Path) -> tuple[float, int, str]:
    """Returns the processor seconds a variant, the number of distinct draws, and what went wrong, if anything."""
    folder = parent / f"{case.name} {mode}".replace(" ", "_")
    spec = folder.with_suffix(".toml")
    text = f'figures = false\nrounding = "{mode}"\n[[exercise]]\nkind = "{case.kind}"\n{case.keys}\n'
    spec.write_text(text, encoding="utf-8")
    start = process_time()
    try:
        workbook.build(spec, folder, formats="md", variants=variants)
    except workbook.WorkbookError as error:
        return (process_time() - start) / variants, 0, str(error).removeprefix(f"{spec}: ")
    seconds = (process_time() - start) / variants
    papers = json.loads((folder / "answers.json").read_bytes())["variants"]
    distinct = len({json.dumps(paper["exercises"][0]["given"]) for paper in papers})
    return seconds, distinct, "repeats" if distinct < variants and case.kind not in OWN_QUESTIONS else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help="by default, every kind")
    parser.add_argument("-n", "--variants", type=int, default=1000)
    parser.add_argument("--rounding", choices=MODES, help="by default, both")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the specs, sheets and keys here, to be read")
    options = parser.parse_args()
    if unknown := [kind for kind in options.kinds if kind not in kind_names()]:
        parser.error(f"there is no kind {unknown[0]}. Choose from {', '.join(kind_names())}.")
    cases = [case for kind in options.kinds or kind_names() for case in cases_of(kind)]
    print("| kind and rule | rounding | ms a variant | distinct | failure |\n| --- | --- | ---: | ---: | --- |")
    failed = False
    for mode, case in product([options.rounding] if options.rounding else MODES, cases):
        with nullcontext(options.keep) if options.keep else TemporaryDirectory() as parent:
            Path(parent).mkdir(parents=True, exist_ok=True)
            seconds, distinct, failure = measure(case, mode, options.variants, Path(parent))
        print(f"| {case.name} | {mode} | {1000 * seconds:.1f} | {distinct:,} | {failure} |", flush=True)
        failed |= bool(failure)
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
