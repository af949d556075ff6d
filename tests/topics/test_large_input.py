import pytest

from workbook import solve
from workbook.errors import InputError

UNLIKE = [f"1/{10**390 + k}" for k in range(64)]


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("prediction", {"x": [UNLIKE[:12]]}, "too many digits"),
        ("prediction", {"weights": UNLIKE[:12]}, "too many digits"),
        ("metrics", {"actual": UNLIKE}, "too many digits"),
        ("matrix", {"matrices": {"A": [UNLIKE[k::8] for k in range(8)]}, "find": "A^-1"}, "too many digits"),
        ("matrix", {"find": "ABCDFGHJKLMNP"}, "13 matrices"),
        ("shapes", {"find": ["ABCDFGH", "JKLMNP"]}, "13 matrices"),
        ("first-principles", {"f": "x^25"}, "the most is degree 24"),
        ("first-principles", {"f": "a x^12"}, "degree 12 with 2 letters"),
        ("first-principles", {"f": "a + b + c + d + k + x"}, "5 different letters"),
        ("fit", {"method": "sgd", "epochs": 40_000}, "Lower `epochs` to 33,333 or less"),
        ("stationary-points", {"f": " + ".join(f"{k}0001 x^{k}" for k in range(1, 11))}, "… = 0 cannot be solved"),
    ],
)
def test_what_is_too_large_to_work_is_refused(kind, keys, message):
    with pytest.raises(InputError, match=message):
        solve(kind, **keys)
