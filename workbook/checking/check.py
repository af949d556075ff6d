"""Checks files, folders and text. What a clean document does not need is loaded only when it is."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from workbook import limits
from workbook.checking.books.listing import KNOWN_SUFFIXES, SPEC_SUFFIX, Document, Listing, unknown_format
from workbook.checking.books.settings import HAS_EXERCISES, SETTINGS_FILES, Settings, SettingsFinder
from workbook.checking.converters import CONVERTERS, TRANSLATORS, translated, translated_text
from workbook.checking.converters.translation import NoDocument, Translation
from workbook.checking.report import Checked, CheckedFile
from workbook.collector import collecting_rarely
from workbook.errors import InputError, WorkbookError
from workbook.files.decoding import read_text, with_newlines
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name
from workbook.progress import counted
from workbook.progress_line import showing
from workbook.proofread.claims import Tally
from workbook.proofread.document import PASSAGE_CHARACTERS, Share, proofread
from workbook.proofread.passages import Passage
from workbook.proofread.readers import NOTEBOOK_SUFFIX
from workbook.proofread.readers.foreign import foreign_format
from workbook.workers import in_order, worker_count

StrPath = str | os.PathLike[str]
_MOST_BYTES = {SPEC_SUFFIX: limits.SPEC_BYTES, NOTEBOOK_SUFFIX: limits.NOTEBOOK_BYTES}
# This much text takes about a second, which is too long to leave to one core.
_LONG = 4 * PASSAGE_CHARACTERS


@collecting_rarely()
def check(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    text: str | None = None,
    suffix: str = ".md",
    config: StrPath | None = None,
    baseline: StrPath | None = None,
    update_baseline: bool = False,
    annotate: StrPath | None = None,
    jobs: int | None = 1,
    progress: bool = False,
) -> Checked:
    """Finds slips in files and folders, and in `text`. `suffix` says how `text` and standard input (`-`) are read.

    A file that cannot be checked has an `error` in the result, and the others are still checked.
    `jobs` is the most processes to use, or None for one a core. The other options are the command's.
    """
    suffix = f".{suffix.lower().lstrip('.')}"
    if suffix not in KNOWN_SUFFIXES:
        raise unknown_format(suffix)
    named = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not named and text is None:
        raise InputError("there is nothing to check. Name a file or a folder.")
    if annotate is not None:
        from workbook.checking.converters.pdf import marks

        marks.check_target(named, Path(annotate))
    finder = SettingsFinder(Path(config) if config else None)
    listing = Listing(finder)
    if text is not None:
        # Text from Python belongs to no folder, so only settings that are named apply to it.
        listing.add(Document("<text>", suffix, len(text), with_newlines(text)), finder.named or Settings())
    for name in dict.fromkeys(named):
        listing.add_named(name, suffix)
    baselines = [Path(baseline) if baseline else own.baseline for own in listing.settings]
    if update_baseline and not any(baselines):
        raise InputError("there is no baseline to update. Name one with --baseline FILE, or in workbook.toml.")
    with showing("Checking", wanted=progress):
        results = _check_all(listing.documents, jobs)
    files = [
        (_without_rules(file, own.switched_off), path)
        for file, own, path in zip(results, listing.settings, baselines, strict=True)
        if file
    ]
    unread = [document.name for document, file in zip(listing.documents, results, strict=True) if not file]
    own_files = {*SETTINGS_FILES, *(path.name for path in baselines if path)}
    passed_over = sorted(name for name in (*listing.passed_over, *unread) if Path(name).name not in own_files)
    kept = _without_known(files, update_baseline)
    if annotate is not None and kept and kept[-1].path == named[0] and not kept[-1].error:
        marks.annotate(Path(named[0]), kept[-1].findings, Path(annotate))
    return Checked(kept, tuple(dict.fromkeys(listing.excluded)), tuple(passed_over))


def _check_all(documents: list[Document], jobs: int | None) -> list[CheckedFile | None]:
    """Shares whole documents among the cores, and then the passages of each that would hold the others up."""
    half_a_share = sum(each.size for each in documents) / (2 * worker_count(jobs, len(documents)) or 2)
    places = [place for place, each in enumerate(documents) if not _is_long(each) or each.size < half_a_share]
    # The largest go first, so that no core is left with one at the end.
    places.sort(key=lambda place: -documents[place].size)
    whole = [documents[place] for place in places]
    sizes = [document.size for document in whole]
    results = counted(in_order(_check, whole, sum(sizes), jobs, sizes), len(whole), "Checking")
    checked = dict(zip(places, results, strict=True))
    return [checked[place] if place in checked else _check(each, jobs) for place, each in enumerate(documents)]


def _is_long(document: Document) -> bool:
    # A notebook's size is mostly that of its pictures.
    return document.size > _LONG and document.suffix != NOTEBOOK_SUFFIX


def _shared(jobs: int | None, judge: Callable[[Passage], Tally], passages: list[Passage]) -> Iterator[Tally]:
    size = sum(len(passage.reading.text) for passage in passages)
    return counted(in_order(judge, passages, size, jobs), len(passages), "Checking")


def _without_rules(file: CheckedFile, rules: frozenset[str]) -> CheckedFile:
    return replace(file, findings=tuple(f for f in file.findings if f.rule not in rules)) if rules else file


def _without_known(files: list[tuple[CheckedFile, Path | None]], update: bool) -> tuple[CheckedFile, ...]:
    """Drops the slips that are in each file's baseline, whose path comes with the file."""
    if not (paths := {path for _, path in files if path}):
        return tuple(file for file, _ in files)
    from workbook.checking.books.baseline import Baseline

    baselines = {path: Baseline(path, may_be_new=update) for path in paths}
    for path in paths if update else ():
        baselines[path].update([file for file, own in files if own == path])
    return tuple(baselines[path].without_known(file) if path else file for file, path in files)


def _check(document: Document, jobs: int | None = 1) -> CheckedFile | None:
    """Returns None for a file that was found in a folder, and turns out to be neither a document nor a spec."""
    name, text = document.name, document.text
    share: Share = map if jobs == 1 and not _is_long(document) else partial(_shared, jobs)
    try:
        if document.error:
            raise document.error
        if document.suffix in CONVERTERS:
            if text is not None:
                raise InputError(f"a {document.suffix} file is not text. Name the file.")
            return _check_translation(document, translated(Path(name), document.suffix, jobs), share)
        if text is None:
            text = read_text(Path(name), _MOST_BYTES.get(document.suffix, limits.DOCUMENT_BYTES))
        if document.suffix != SPEC_SUFFIX:
            if other := foreign_format(text, document.suffix):
                raise NoDocument(other)
            if document.suffix in TRANSLATORS:
                return _check_translation(document, translated_text(text, document.suffix), share)
            result = proofread(text, document.suffix, _differentiate, document.surroundings, share)
            return CheckedFile(name, result.findings, result.checked, result.unchecked)
    except WorkbookError as error:
        # Most XML in a folder is data, which may be of any size and in any encoding.
        is_other = isinstance(error, NoDocument) or (document.suffix == ".xml" and text is None)
        return None if is_other and not document.is_named else CheckedFile(name, error=error.within(name))
    return _check_spec(name, text) if document.is_named or HAS_EXERCISES.search(text) else None


def _check_translation(document: Document, made: Translation, share: Share) -> CheckedFile:
    result = proofread(made.text, ".md", _differentiate, document.surroundings, share, made.spots)
    unread = tuple(made.unread.items())
    findings = tuple(map(made.placed, result.findings))
    return CheckedFile(document.name, findings, result.checked, result.unchecked, unread=unread)


def _check_spec(name: str, text: str) -> CheckedFile:
    from workbook.checking.replay.spec import replay

    try:
        result = replay(Path(name), text)
    except WorkbookError as error:
        return CheckedFile(name, error=error)
    return CheckedFile(name, result.findings, result.checked, result.unchecked)


def _differentiate(tree: Expr, variable: Name) -> Expr | None:
    """Suggests the cure for a wrong derivative. The finding stands without one, so what is costly is left out."""
    if sum(1 for _ in tree.walk()) > limits.CURE_NODES:
        return None
    from workbook.maths.symbolic.simplify import partial

    try:
        return partial(tree, variable)
    except (WorkbookError, ArithmeticError, ValueError, TypeError, RecursionError):
        return None
