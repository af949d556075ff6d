"""Builds a spec into a folder of sheets, keys and answers."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from workbook.building.answers_file import ANSWERS_FILE, answers_document, to_json
from workbook.building.output_folder import open_output
from workbook.building.press import Press, available_cores
from workbook.building.progress import Progress
from workbook.inputs.spec import BUNDLED_SPEC, load_spec


@dataclass(frozen=True, slots=True)
class Built:
    """What a build wrote. `exercises` counts one paper's, and `notes` are what its instructor should know."""

    folder: Path
    files: tuple[Path, ...]
    variants: int
    exercises: int
    equalities: int
    notes: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"Built {_counted(self.variants, 'variant')} of {_counted(self.exercises, 'exercise')}: "
            f"{_counted(len(self.files), 'file')} in {self.folder}\n"
            f"Verified {_counted(self.equalities, 'equality', 'equalities')}."
        )


def build(
    spec: str | PathLike[str] | None = None,
    output: str | PathLike[str] | None = None,
    *,
    formats: str | Sequence[str] | None = None,
    variants: int | None = None,
    seed: int | None = None,
    lang: str | None = None,
    force: bool = False,
    jobs: int | None = 1,
    progress: bool = False,
) -> Built:
    """Builds a spec, or the bundled workbook, into `output` (by default `build/<spec name>`).

    `formats`, `variants`, `seed` and `lang` override the spec. `force` overwrites files that were edited or that no
    build wrote. `jobs` is the most processes to use, and None is one for each core: a script that uses more than one
    needs an `if __name__ == "__main__":` guard. Raises InputError or VerificationError, and then changes no file.
    """
    shown = Progress(wanted=progress)
    path = BUNDLED_SPEC if spec is None else Path(spec)
    folder = Path("build", path.stem.strip(".") or "workbook") if output is None else Path(output)
    overrides = {"formats": formats, "variants": variants, "seed": seed, "lang": lang}
    read = load_spec(path, {name: value for name, value in overrides.items() if value is not None})
    press, options = Press(read, shown), read.options
    documents = (forms for index in range(options.variants) for forms in press.file_names(index).values())
    names = [*(name for forms in documents for name in forms.values()), ANSWERS_FILE]
    records, equalities = [], 0
    staged: set[str] = set()
    with open_output(folder, force=force) as out, closing(press.print_all(jobs or available_cores())) as printing:
        out.claim(names)
        for printed in shown.track(printing, options.variants, "Building"):
            # Variants share figures and data files, whose names differ whenever their content does.
            fresh = [name for name in printed.files if name not in staged]
            out.claim(fresh)
            for name in fresh:
                out.stage(name, printed.files[name])
            staged.update(fresh)
            records.append(printed.record)
            equalities += printed.equalities
        answers = answers_document(read.title, options.seed, options.lang, records)
        out.stage(ANSWERS_FILE, f"{to_json(answers)}\n".encode())
        kept = out.commit()
    notes = [*press.draws.notes]
    if options.variants > 1 and not any(entry.is_drawn for entry in read.entries):
        notes.append(f"{path}: every number is given, so the variants are all the same. Leave keys out to draw them.")
    notes += [f"{folder / name} is from an earlier build. It was edited, so it is kept." for name in kept]
    files = tuple(folder / name for name in [*names, *sorted(staged.difference(names))])
    return Built(folder, files, options.variants, len(read.entries), equalities, tuple(notes))


def _counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
