"""Exercises that hide a slip in another kind's working."""
