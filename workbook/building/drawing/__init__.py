"""Draws the numbers that a spec leaves out, the same ones in every build with the same seed."""
