"""Writes answers.json, reads it back for reprints and marking, and keeps its earlier editions."""
