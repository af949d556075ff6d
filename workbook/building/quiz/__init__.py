"""Turns exercises into questions that Moodle and Canvas can mark."""
