"""The steps from a formula's tokens to its statements, which statements.py puts together."""
