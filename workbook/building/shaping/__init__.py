"""Shapes an exercise of any kind: a story, chosen parts, a hint and follow-on parts."""
