"""Builds fractions, roots, matrices and limits. The narrowest comes first, since none is inside a narrower one."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from workbook.checking.converters.pdf.atoms import Atom, blot, box_of, built
from workbook.checking.converters.pdf.latex import COLUMN, LINKS, MATRICES, formula, gap, spelled, written
from workbook.checking.converters.pdf.rows import Row, rows_of
from workbook.checking.converters.pdf.signs import BARS, BRACES, CLOSING, OPENING
from workbook.checking.converters.translation import UNREADABLE

_TAKE_LIMITS = {"∑", "∏", "⋃", "⋂", "∫", "∬", "∭", "lim", "max", "min", "sup", "inf", "argmax", "argmin"}
_FENCES = OPENING | CLOSING | BARS
UP, DOWN = 1, -1
# What is drawn this many characters earlier is on the line above, and is no numerator.
_A_LINE = 40


class Builder:
    def __init__(self, atoms: list[Atom]) -> None:
        # A dictionary keeps their order, and finds one at once.
        self._atoms = dict.fromkeys(atoms)

    def build(self) -> list[Atom]:
        jobs: list[tuple[float, Atom, Callable[[], None]]] = []
        for atom in self._atoms:
            if atom.kind == "rule":
                jobs.append((atom.width, atom, partial(self._rule, atom)))
            elif atom.text in _TAKE_LIMITS:
                jobs.append((atom.width - 1, atom, partial(self._limits, atom)))
            elif atom.text == "⟶":
                jobs.append((atom.width, atom, partial(self._arrow, atom)))
        jobs += [(pair[1].left - pair[0].left, pair[0], partial(self._matrix, *pair)) for pair in self._fences()]
        jobs += [(tips[-1].right - tips[0].left, tips[0], partial(self._brace, tips)) for tips in self._braces()]
        for _, atom, job in sorted(jobs, key=lambda job: job[0]):
            if atom in self._atoms:
                job()
        return list(self._atoms)

    def _replace(self, parts: list[Atom], *whole: Atom) -> None:
        for part in parts:
            self._atoms.pop(part, None)
        self._atoms.update(dict.fromkeys(whole))

    def _over(self, left: float, right: float) -> list[Atom]:
        return [atom for atom in self._atoms if atom.right > left + 0.8 and atom.left < right - 0.8]

    def _inside(self, left: float, bottom: float, right: float, top: float) -> list[Atom]:
        near = (atom for atom in self._atoms if atom.top > bottom and atom.bottom < top and left < atom.middle < right)
        return [atom for atom in near if bottom < (atom.axis or (atom.top + atom.bottom) / 2) < top]

    def _rule(self, rule: Atom) -> None:
        if rule.text:
            return self._root(rule, rule)
        for sign in self._atoms:
            if sign.text == "√" and abs(sign.right - rule.left) < 2 and abs(sign.top - rule.axis) < 2:
                return self._root(sign, rule)
        column = [atom for atom in self._over(rule.left, rule.right) if atom is not rule]
        upper, lower = _next_to(column, rule.axis, UP, 0.75), _next_to(column, rule.axis, DOWN, 0.75)
        slacks = [_slack(part, rule) for part in (upper, lower)]
        is_overline = slacks[1] is not None and slacks[1] < 0.2 and bool(_next_to(lower, rule.axis, DOWN, 0.3))
        if (
            is_overline
            and upper
            and all(a.kind != "built" and min(abs(a.order - b.order) for b in lower) > _A_LINE for a in upper)
        ):
            slacks[0] = None
        if slacks[0] is not None and slacks[1] is not None and min(slacks[0], slacks[1]) < 0.4:
            size = max(atom.size for atom in upper + lower)
            if all(_is_unbroken(part, size) for part in (upper, lower)):
                parts = [*upper, rule, *lower]
                latex = rf"\frac{{{formula(upper)}}}{{{formula(lower)}}}"
                return self._replace(parts, built(latex, parts, rule.axis, size))
        if is_overline:
            first = max(lower, key=lambda atom: atom.size)
            latex = rf"\overline{{{formula(lower)}}}"
            return self._replace([rule, *lower], built(latex, [rule, *lower], first.axis, first.size))
        if any(atom.kind != "rule" and 0 < atom.axis - rule.axis < atom.size + atom.height / 2 for atom in upper):
            return self._replace([rule])
        # It is a blank to fill in, a line that strikes something out, or the bar of a fraction that was not made out.
        is_short = rule.width < 150
        return self._replace([rule], *[blot((rule.left, rule.bottom, rule.right, rule.top + 4))] * is_short)

    def _root(self, sign: Atom, rule: Atom) -> None:
        height = rule.axis - sign.bottom
        start = sign.left + 5 if sign is rule else rule.left
        inside = [atom for atom in self._inside(start, sign.bottom, rule.right, rule.axis) if atom not in (sign, rule)]
        if not (size := max((atom.size for atom in inside), default=0)):
            return self._replace([sign, rule], blot(box_of([sign, rule])))
        corner = self._inside(sign.left - 0.3 * size, sign.bottom + 0.45 * height, start, rule.axis + 0.2 * size)
        index = [atom for atom in corner if 0 < atom.size < 0.8 * size and atom.right > sign.left + 0.15 * size]
        axis = min(inside, key=lambda atom: (-round(atom.size), atom.left)).axis
        if len(rows := rows_of([atom for atom in inside if atom.size])) == 1:
            axis = rows[0].axis
        latex = rf"\sqrt{f'[{formula(index)}]' if index else ''}{{{formula(inside)}}}"
        parts = [sign, rule, *inside, *index]
        return self._replace(parts, built(latex, parts, axis, max(size, min(sign.size, height))))

    def _labels(self, sign: Atom, side: int, largest: float) -> list[Atom]:
        """Returns the row of small print that is centred over or under a sign."""
        edge, size = sign.top if side == UP else sign.bottom, sign.size
        small = [atom for atom in self._atoms if 0 < atom.size < largest * size and abs(atom.axis - edge) < 2 * size]
        label = _next_to(
            [atom for atom in small if atom.right > sign.left and atom.left < sign.right], edge, side, 0.75
        )
        while label:
            left, bottom, right, top = box_of(label)
            more = [a for a in small if a.right > left - 0.2 * size and a.left < right + 0.2 * size and a not in label]
            if not (more := [atom for atom in more if bottom - 0.1 * size < atom.axis < top + 0.1 * size]):
                return label if abs((left + right) / 2 - sign.middle) < 0.25 * size else []
            label += more
        return []

    def _limits(self, sign: Atom) -> None:
        if lower := self._labels(sign, DOWN, 0.9):
            upper = self._labels(sign, UP, 0.9) if sign.kind == "sign" else []
            latex = f"{written(sign)}_{{{formula(lower)}}}" + (f"^{{{formula(upper)}}}" if upper else "")
            parts = [sign, *lower, *upper]
            self._replace(parts, built(latex, parts, sign.axis, sign.size))

    def _arrow(self, arrow: Atom) -> None:
        if upper := self._labels(arrow, UP, 0.9):
            lower = self._labels(arrow, DOWN, 0.9)
            latex = rf"\xrightarrow{f'[{formula(lower)}]' if lower else ''}{{{formula(upper)}}}"
            parts = [arrow, *lower, *upper]
            self._replace(parts, built(latex, parts, arrow.axis, arrow.size))

    def _braces(self) -> Iterator[list[Atom]]:
        """TeX draws a brace as four tips, with rules between them."""
        tips = [atom for atom in self._atoms if atom.text in BRACES]
        while tips:
            count = 1 if tips[0].width > tips[0].size else 4
            yield sorted(tips[:count], key=lambda tip: tip.left)
            tips = tips[count:]

    def _brace(self, tips: list[Atom]) -> None:
        """Drops a brace with its label, which only remarks on the formula."""
        brace = built("", tips, tips[0].axis, tips[0].size)
        self._replace(tips + self._labels(brace, DOWN if tips[0].text == "⏟" else UP, 0.9))

    def _fences(self) -> Iterator[tuple[Atom, Atom]]:
        opened: list[Atom] = []
        tall = (atom for atom in self._atoms if atom.text in _FENCES and atom.height > 1.15 * atom.size)
        for atom in sorted(tall, key=lambda atom: atom.left):
            twins = [o for o in opened if abs(o.top - atom.top) + abs(o.bottom - atom.bottom) < 0.3 * atom.size]
            twins = [twin for twin in twins if (twin.text in BARS) == (atom.text in BARS)]
            if twins and atom.text not in OPENING:
                opened.remove(twins[-1])
                yield twins[-1], atom
            elif atom.text not in CLOSING:
                opened.append(atom)

    def _matrix(self, opening: Atom, closing: Atom) -> None:
        reach = 0.1 * opening.size
        inside = self._inside(opening.middle, opening.bottom - reach, closing.middle, opening.top + reach)
        # The bar of an augmented matrix only parts its columns.
        entries = [
            atom for atom in inside if atom.size and not (atom.text == "|" and atom.height > 0.7 * opening.height)
        ]
        if len(rows := rows_of(entries)) > 1 and not (opening.text in BARS and _has_scripts(opening, rows)):
            rows.sort(key=lambda row: -row.axis)
            name = MATRICES.get(opening.text + closing.text) if all(atom.size for atom in inside) else None
            parts = [opening, *inside, closing]
            self._replace(parts, built(_array(rows, name) if name else UNREADABLE, parts, opening.axis, opening.size))


def _next_to(atoms: list[Atom], edge: float, side: int, reach: float) -> list[Atom]:
    """Returns what stands in one row just over or under a height."""
    spans = []
    for atom in atoms:
        bottom, top = min(atom.bottom, atom.axis - atom.size / 4), max(atom.top, atom.axis + atom.size / 4)
        bottom, top = (bottom, top) if atom.size else (atom.bottom, atom.top)
        near, far = (bottom - edge, top - edge) if side == UP else (edge - top, edge - bottom)
        if near > -0.5 - 0.1 * atom.size and near + far > 0:
            spans.append((near, far, atom))
    spans.sort(key=lambda span: span[0])
    row: list[Atom] = []
    reached = reach * spans[0][2].size if spans else 0
    for near, far, atom in spans:
        if near > reached:
            break
        reached = max(reached, far - 0.05 * atom.size) if row else far
        row.append(atom)
    return row


def _slack(part: list[Atom], rule: Atom) -> float | None:
    """Returns by how many ems a rule passes each end of what is centred on it."""
    if not (size := max((atom.size for atom in part), default=0)):
        return None
    left, _, right, _ = box_of(part)
    before, after = (left - rule.left) / size, (rule.right - right) / size
    return (before + after) / 2 if abs(before - after) < 0.45 and min(before, after) > -0.25 else None


def _is_unbroken(part: list[Atom], size: float) -> bool:
    return all(after.left - before.right < 0.9 * size for before, after in pairwise(sorted(part, key=lambda a: a.left)))


def _has_scripts(bar: Atom, rows: list[Row]) -> bool:
    """Whether a bar says where a formula is evaluated."""
    return any(row.is_level_with(bar) for row in rows) and any(
        row.size < 0.85 * bar.size and row.left - bar.right < 0.3 * bar.size for row in rows
    )


def _array(rows: list[Row], name: str) -> str:
    size = max(row.size for row in rows)
    if any(upper.axis - lower.axis < 0.75 * size for upper, lower in pairwise(rows)):
        return UNREADABLE
    cells: list[list[list[Atom]]] = []
    for row in rows:
        cuts = [i for i in range(1, len(row.atoms)) if gap(row.atoms[i - 1], row.atoms[i]) > COLUMN]
        cells.append([row.atoms[start:end] for start, end in pairwise([0, *cuts, len(row.atoms)])])
    if len({len(row) for row in cells}) > 1 or any(cell[-1].text in LINKS for row in cells for cell in row):
        return UNREADABLE
    columns = list(zip(*cells, strict=True))
    if any(max(c[-1].end for c in one) > min(c[0].left for c in other) for one, other in pairwise(columns)):
        return UNREADABLE
    # Entries that are not under one another have blanks between them, as in a diagonal matrix.
    if any(max(cell[0].left for cell in column) > min(cell[-1].end for cell in column) for column in columns):
        return UNREADABLE
    texts = [["".join(spelled(cell)) for cell in row] for row in cells]
    # Only its spacing tells a binomial coefficient from a column of two.
    if (
        name == "pmatrix"
        and len(texts) == 2
        and len(columns) == 1
        and 1.33 < (rows[0].axis - rows[1].axis) / size < 1.39
    ):
        return rf"\binom{{{texts[0][0]}}}{{{texts[1][0]}}}"
    return rf"\begin{{{name}}}" + r" \\ ".join(" & ".join(row) for row in texts) + rf"\end{{{name}}}"
