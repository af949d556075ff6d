from fractions import Fraction

from workbook.maths.expr import Name
from workbook.topics.regression.figures import fitted_line_figure


def test_residuals_join_the_data_to_the_line():
    figure = fitted_line_figure((Name("x"), Name("y")), [1, 2, 3], [2, 3, 7], -1, Fraction(5, 2))
    assert figure.panels[0].traces[2].points == ((1, 2), (1, 1.5), (2, 3), (2, 4), (3, 7), (3, 6.5))
