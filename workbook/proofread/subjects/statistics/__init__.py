"""Probabilities, statistics and the functions of machine learning."""

from workbook.proofread.subjects.statistics.links import link
from workbook.proofread.subjects.statistics.words import with_meanings

__all__ = ["link", "with_meanings"]
