"""Writes plain text."""
