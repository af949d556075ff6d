import runpy
from pathlib import Path

import pytest

from workbook import solve
from workbook.errors import InputError

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "kinds.py"))


@pytest.mark.parametrize("kind", BENCHMARK["RULES"])
def test_the_benchmark_has_every_rule_that_a_kind_offers(kind):
    key, rules = BENCHMARK["RULES"][kind]
    with pytest.raises(InputError) as refusal:
        solve(kind, **{key: "?"})
    assert set(str(refusal.value).partition("Choose from ")[2].rstrip(".").split(", ")) == set(rules)


def test_the_benchmark_reports_draws_that_repeat(tmp_path):
    general = BENCHMARK["Case"]("norm", keys="vector = [3, 4]")
    assert BENCHMARK["measure"](general, "exact", 3, tmp_path)[1:] == (1, "repeats")
    assert BENCHMARK["measure"](BENCHMARK["Case"]("norm"), "carried", 3, tmp_path)[1:] == (3, "")
