"""The mathematics that the kinds work with: differentiation, least squares and descent."""
