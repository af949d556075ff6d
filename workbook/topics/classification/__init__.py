"""Classifiers, and the measures of how well they do."""
