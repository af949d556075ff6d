"""Finds slips in documents: text to statements, statements to findings."""
