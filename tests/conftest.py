import json
import shutil
import tomllib
from decimal import Decimal
from random import Random
from types import SimpleNamespace

import pytest

from workbook.building import planning
from workbook.building.exercises import work_exercise
from workbook.building.spec.entry import read_entry
from workbook.building.stored.answers_file import exercise_record, to_json
from workbook.exercise.settings import Settings
from workbook.marking.question import Question

_random = Random(0)


@pytest.fixture(autouse=True, scope="session")
def _secret_seeds_from_our_own_stream():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "secrets", SimpleNamespace(randbelow=_random.randrange))
        yield


@pytest.fixture(autouse=True)
def _the_same_secret_seeds_in_every_run():
    """New folders still differ from each other, but no test passes or fails by chance."""
    _random.seed(0)
    yield
    _random.seed(0)


@pytest.fixture
def question_of(tmp_path):
    """Sets the exercise that the inside of a TOML table describes."""

    def question(keys, seed=0):
        table = tomllib.loads(f"exercise = {{ {keys} }}", parse_float=Decimal)["exercise"]
        entry = read_entry(table, Settings(figures=False), "test", tmp_path)
        exercise = work_exercise(entry, entry.kind.complete(entry.asked, Random(seed)), 1)
        return Question(json.loads(to_json(exercise_record(exercise))), tmp_path, "test")

    return question


@pytest.fixture(scope="module")
def browser():
    """The system's headless Chromium. It ends with its module, since Playwright holds the thread's event loop."""
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("Chromium is not installed.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a file, offline, in a new browser profile or `beside` a page. A script error or a request fails."""
    contexts, faults = [], []

    def opened(path, *, width=1280, beside=None):
        if beside is None:
            contexts.append(browser.new_context(viewport={"width": width, "height": 800}, offline=True))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(("data:", "blob:", path.as_uri())) or faults.append(r.url))
        page.goto(path.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def axe_findings():
    """Lists what axe-core finds serious or critical in a page, as it now stands."""
    from axe_playwright_python.sync_playwright import Axe

    return lambda page: [
        (violation["id"], node["html"][:200])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
