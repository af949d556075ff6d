"""Writes web pages."""
