"""The command line: arguments in, text out. Each command imports what it needs, so that `--help` is quick."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from workbook.collector import collecting_rarely
from workbook.errors import InputError, WorkbookError, unencodable

# What a shell reports for a program that was ended by Ctrl-C, or by a closed pipe.
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)

_FORMATS_HELP = "Any of md, tex, pdf, html, docx, form, practice, moodle and qti.  [default: md,tex,pdf]"
_seed = click.option("--seed", type=int, metavar="S", help="Another seed draws other numbers.")
_lang = click.option("--lang", metavar="CODE", help="The language of the wording.  [default: en]")

_WORKBOOKS = ("linear-regression", "optimisation", "classification", "neural-networks", "unsupervised")


class _Commands(click.Group):
    """Sets the process up, and ends every failure with one message and its exit status."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        if is_whole_process := not (arguments or "args" in options):
            _leave_ascii_locale()
            # matplotlib fails to load if a notebook has named a backend that is not installed here.
            os.environ.update(MPLBACKEND="agg", MATPLOTLIBRC=os.devnull)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Files and pipes get UTF-8 everywhere. A terminal can show only its own encoding.
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        # NumPy's threads spin while they wait, on cores that the workers need.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        with collecting_rarely():
            try:
                return super().main(*arguments, **options)
            finally:
                if is_whole_process:
                    # The last collection, of everything that SymPy loaded, would take a quarter of a second.
                    gc.freeze()

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # The help and the version are printed from here.
        with _reported():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _reported():
            return super().invoke(ctx)


def _leave_ascii_locale() -> None:
    """With its UTF-8 mode off in the C locale, Python can name no file but in ASCII. Only a new start changes that."""
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


@contextmanager
def _reported() -> Iterator[None]:
    on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
        return
    except WorkbookError as error:
        message, status = str(error), error.status
    except KeyboardInterrupt:
        message, status = "Interrupted.", _INTERRUPTED
    except MemoryError:
        message, status = "there is not enough memory. Try a smaller input, or --jobs 1.", InputError.status
    except UnicodeEncodeError as error:
        message, status = str(unencodable(error)), InputError.status
    except OSError as error:
        message, status = f"{error.filename or 'output'}: {error.strerror or error}.", InputError.status
        if error.errno in _CLOSED_PIPE_ERRORS and not error.filename:
            message, status = "", _PIPE_CLOSED
    finally:
        signal.signal(signal.SIGTERM, on_terminate)
    _write_or_drop(sys.stdout, "")
    _write_or_drop(sys.stderr, message and f"{message}\n")
    raise click.exceptions.Exit(status)


def _write_or_drop(stream: TextIO | None, text: str) -> None:
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        # Python flushes the stream as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _showing(job: str, *, wanted: bool = True) -> AbstractContextManager[None]:
    from workbook.progress_line import showing

    return showing(job, wanted=wanted)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="math-workbook", prog_name="workbook")
def main() -> None:
    """Exercise sheets with verified, worked answer keys, and a checker for the arithmetic in documents.

    Exit status: 0 fine, 1 slips found, 2 bad input, 3 a line of the working failed its verification.
    """


@main.command()
@click.argument("spec", required=False)
@click.option("-o", "--output", metavar="DIR", help="The folder to write.  [default: build/<spec name>]")
@click.option("--format", "formats", multiple=True, metavar="LIST", help=_FORMATS_HELP)
@click.option("--variants", type=int, metavar="N", help="How many different papers to make.")
@_seed
@_lang
@click.option("--roster", metavar="FILE", help="A CSV or XLSX class list. Each student gets a named paper.")
@click.option("--student", metavar="WHO", help="Build one paper, by id, name or code, and keep the folder's others.")
@click.option("--paper", metavar="SIZE", help="a4 or letter.  [default: a4]")
@click.option("--course", metavar="TEXT", help="The course, printed in the header.")
@click.option("--date", metavar="TEXT", help="The date, printed in the header.")
@click.option("--answers-only/--worked", default=None, help="Whether keys leave out the working.  [default: worked]")
@click.option("--templates", metavar="DIR", help="A folder of templates that take the place of the bundled ones.")
@click.option("--force", is_flag=True, help="Overwrite files that were edited, or that no build wrote.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="The most processes to use.  [default: one a core]")
def build(spec: str | None, output: str | None, formats: tuple[str, ...], **options: Any) -> None:
    """Write sheets, worked keys and answers.json.

    With no SPEC, builds the bundled linear-regression workbook. Options override the spec.
    With an answers.json as SPEC, prints the same papers again.
    """
    with _showing("Building"):
        from workbook.building import build as publish

        built = publish.build(spec, output, formats=",".join(formats) if formats else None, **options)
    for note in built.notes:
        click.echo(f"Note: {note}", err=True)
    click.echo(built)


@main.command()
@click.argument("kind")
@click.argument("assignments", nargs=-1, metavar="[KEY=VALUE]...")
@click.option("--format", "form", type=click.Choice(["text", "md", "tex", "json"]), default="text", show_default=True)
@_seed
@_lang
def solve(kind: str, assignments: tuple[str, ...], form: str, **options: object) -> None:
    """Print one worked solution.

    Values are TOML or bare text, and what is left out is drawn.

    \b
      workbook solve derivative f="sin(x) ln(x)"
      workbook solve descent f="x^2" start=1 rate=0.4 steps=4
    """
    with _showing("Solving"):
        from workbook.building import solve as solving
        from workbook.files.toml_text import read_assignments

        keys = read_assignments(assignments) | {name: value for name, value in options.items() if value is not None}
        solution = solving.solve(kind, **keys).render(form)
    click.echo(solution.rstrip("\n"))


@main.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "sarif", "html"]),
    default="text",
    show_default=True,
)
@click.option("--show-unchecked", is_flag=True, help="List the equalities that were not decided, by reason.")
@click.option("--stdin-format", default="md", metavar="SUFFIX", help="How `-` is read: md, tex, html, rst, toml…")
@click.option("--config", metavar="FILE", help="The settings.  [default: the nearest workbook.toml or pyproject.toml]")
@click.option("--baseline", metavar="FILE", help="A file of known slips, which are not reported.")
@click.option("--update-baseline", is_flag=True, help="Record the slips that are found in the baseline.")
@click.option("--annotate", metavar="FILE", help="Write a copy of the PDF, with each slip highlighted.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="The most processes to use.  [default: one a core]")
def check(paths: tuple[str, ...], form: str, show_unchecked: bool, stdin_format: str, **options: Any) -> None:
    """Find slips in documents and in a spec's printed values.

    Folders are walked, and `-` is standard input. No document is changed.
    """
    # The line of progress must not run over what is being typed.
    with _showing("Checking", wanted=not ("-" in paths and os.isatty(0))):
        from workbook.checking import check as checking

        checked = checking.check(paths, suffix=stdin_format, **options)
        report = checked.render(form, show_unchecked=show_unchecked)
    for error in checked.errors:
        click.echo(error, err=True)
    click.echo(report)
    raise click.exceptions.Exit(checked.status)


@main.command()
@click.argument("folder", metavar="DIR")
@click.argument("responses")
@click.option("--format", "form", type=click.Choice(["text", "csv", "json"]), default="text", show_default=True)
@click.option("-o", "--output", metavar="DIR", help="Write the reports here, and take in its to-mark.csv.")
@click.option(
    "--carry/--no-carry", default=True, help="Whether an error carried forward earns points.  [default: carry]"
)
@click.option("--edition", type=int, metavar="N", help="Which of a rebuilt folder's papers were handed out.")
@click.option("--force", is_flag=True, help="Overwrite reports that were edited, or that are of another build.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="The most processes to use.  [default: one a core]")
def grade(folder: str, responses: str, form: str, output: str | None, force: bool, **options: Any) -> None:
    """Mark students' answers against a build.

    DIR is the build's folder, and RESPONSES is its responses.csv filled in, or any CSV or XLSX with those columns.
    It may also be a folder or a zip of the files that forms save.
    """
    with _showing("Marking"):
        from workbook.marking import grade as grading

        graded = grading.grade(folder, responses, output=output, force=force, **options)
        report = graded.render(form)
    if graded.files:
        click.echo(f"Wrote {len(graded.files):,} files in {output}", err=True)
    # As bytes, so that Windows leaves a CSV's line ends alone.
    click.echo(report.encode() if form == "csv" else report, nl=form != "csv")
    for note in graded.notes:
        click.echo(f"Note: {note}", err=True)
    if form != "text" and (count := len(graded.unreadable)):
        click.echo(f"Note: {count:,} of the answers cannot be read. `--format text` lists them.", err=True)
    if output is None and any(part.verdict == "open" for _, part in graded.waiting):
        click.echo("Note: open answers earn nothing until a person marks them. `-o DIR` writes a table.", err=True)


@main.command()
@click.argument("file", type=click.Path(path_type=Path), default="quiz.toml")
@click.option(
    "--from",
    "topic",
    type=click.Choice(_WORKBOOKS, case_sensitive=False),
    help="Write this bundled workbook's spec instead.",
)
def new(file: Path, topic: str | None) -> None:
    """Write a commented starter spec, by default quiz.toml."""
    from workbook.render.template_folder import TEMPLATES

    if os.path.lexists(file):
        raise InputError(f"{file}: this exists already, and is left as it is. Choose another name.")
    lines = (TEMPLATES / "specs" / f"{topic or 'starter'}.toml").read_bytes().splitlines(keepends=True)
    # With the bundled seed, a student could build the same key.
    starter = b"".join(line for line in lines if line.strip() != b"seed = 1")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(exist_ok=False)
        with ExitStack() as on_failure:
            on_failure.callback(file.unlink)
            file.write_bytes(starter)
            on_failure.pop_all()
    except OSError as error:
        raise InputError(f"{file}: this cannot be written ({error.strerror}). Choose another name or folder.") from None
    quoted = f'"{file}"' if " " in str(file) else file
    click.echo(f"Wrote {file}. Edit it, then run: workbook build {quoted}")


@main.command()
@click.argument("kind", required=False)
def kinds(kind: str | None) -> None:
    """List the kinds of exercise, or show one's keys and an example."""
    from workbook import catalogue

    click.echo(catalogue.list_kinds() if kind is None else catalogue.describe_kind(kind))
