"""The way to SymPy and back."""
