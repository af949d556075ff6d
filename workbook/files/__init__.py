"""Reads and writes users' text, tables and TOML."""
