from random import Random
from types import SimpleNamespace

import pytest

from workbook.building import planning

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
