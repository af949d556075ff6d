"""Formulas as trees, their values and their notation."""
