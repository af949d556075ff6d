"""Lays a page out, once for every format."""
