"""Runs the Jinja templates, ours and an instructor's own."""
