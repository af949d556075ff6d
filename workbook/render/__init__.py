"""Turns exercises into documents."""
