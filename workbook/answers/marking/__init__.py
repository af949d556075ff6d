"""Decides whether numbers and formulas agree with the key's, and are worked out."""
