"""Reads a spec: the options of the whole paper, and its exercises."""
