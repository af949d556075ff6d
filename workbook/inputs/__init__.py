"""Specs and command-line values, read into typed ones."""
