"""Checks files, books and specs, and reports what it finds."""
