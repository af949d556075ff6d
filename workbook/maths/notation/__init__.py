"""Text to tree and back: one parser for LaTeX, Unicode and calculator text, and a printer for each."""
