"""Builds a spec into a folder of papers. Start with build.py, which calls the rest in order."""
