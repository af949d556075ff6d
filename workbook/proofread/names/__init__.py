"""Follows what each name stands for as a document is read."""
