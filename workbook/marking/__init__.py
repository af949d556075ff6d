"""Turns students' responses into marks and reports."""
