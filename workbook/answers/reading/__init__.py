"""Reads what a student typed. It is parsed, never run, and never guessed at."""
