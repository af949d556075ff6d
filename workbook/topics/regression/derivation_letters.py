"""The letters of a derivation, and what the judge may take each to be."""

from workbook.maths.expr import ONE, Name, Tuple
from workbook.maths.scope import Meaning, Shaped, Whole

X, Y, D, M, N, J, K, R, LAMBDA, LOSS = map(Name, ("X", "y", "D", "m", "n", "j", "k", "r", "lambda", "J"))
SAMPLE, FEATURE, TARGET, RESIDUAL = Name("x", J), Name("x", Tuple((J, K))), Y.at(J), R.at(J)
# The judge's trial sizes. There are always more samples than weights, so that XᵀX has an inverse.
SAMPLES = Whole(4, 5)
SIZES: dict[Name, Meaning] = {M: SAMPLES, N: Whole(1, 2), Y: Shaped(M, ONE)}
