"""Writes LaTeX."""
