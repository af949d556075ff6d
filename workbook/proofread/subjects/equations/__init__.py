"""The steps and solutions of an equation, and ±."""
