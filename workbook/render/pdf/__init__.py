"""Writes PDF, by way of Typst."""
