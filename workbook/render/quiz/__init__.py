"""Writes quizzes for Moodle and Canvas."""
