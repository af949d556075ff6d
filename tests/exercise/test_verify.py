import pytest

from workbook.errors import VerificationError
from workbook.exercise.steps import Chain, Link
from workbook.exercise.verify import verify_sides
from workbook.maths.expr import Name
from workbook.maths.scope import Scope

A, B, X = Name("a"), Name("b"), Name("x")


@pytest.mark.parametrize("changed", [{A: B, B: 3}, {A: B}, {}])
def test_a_confirmed_line_is_judged_again_when_a_name_that_it_uses_changes(changed):
    def verify_in(meanings):
        chain = Chain(A * X, (Link("=", X + X),), Scope(meanings))
        verify_sides(chain, chain.sides)

    verify_in({A: B, B: 2})
    with pytest.raises(VerificationError, match="is false"):
        verify_in(changed)
