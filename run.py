"""Sets up .venv beside this file, then runs the tests or a `workbook` command in it.

python run.py build    builds the bundled workbook; any other `workbook` command works too
python run.py test     runs the tests on every core, or runs pytest with any further arguments
"""

# So that an older Python gets as far as the message about its age.
from __future__ import annotations

import compileall
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def set_up(*, for_tests: bool) -> None:
    """Installs the project, unless it was installed from this folder and this pyproject.toml already."""
    stamp = ENVIRONMENT / ("installed-for-tests" if for_tests else "installed")
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv. This is done once, and takes a minute or so.", file=sys.stderr)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = ["install", "--quiet", "--disable-pip-version-check", "--editable", ".[dev]" if for_tests else "."]
    subprocess.run([PYTHON, "-m", "pip", *install], cwd=ROOT, check=True)
    # pip names this folder in UTF-8, which older Pythons read in the locale's encoding. A relative path is ASCII.
    for link in ENVIRONMENT.glob("**/site-packages/*math_workbook.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent), encoding="ascii")
    # pip compiles nothing for an editable install, and Python may be set not to keep bytecode.
    compileall.compile_dir(ROOT / "workbook", quiet=2)
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int | str:
    if sys.version_info < OLDEST_PYTHON:
        return f"workbook needs Python 3.11 or later, and this is {sys.version.split()[0]}."
    if not arguments:
        return __doc__
    for_tests = arguments[0] == "test"
    try:
        set_up(for_tests=for_tests)
        # Ctrl-C reaches the command too. `call` would kill it before it had tidied up.
        signal.signal(signal.SIGINT, lambda *_: None)
        if for_tests:
            return subprocess.call([PYTHON, "-m", "pytest", *(arguments[1:] or ["--numprocesses=auto"])], cwd=ROOT)
        # With -P, a `random.py` in the user's folder is not taken for Python's own.
        return subprocess.call([PYTHON, "-P", "-m", "workbook", *arguments])
    except (subprocess.CalledProcessError, OSError) as error:
        return f"Setting up .venv failed: {error}\nIt needs Python's venv module, and access to PyPI."
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
