"""What tables say: their headings and cells, the formulas that link them, and their data."""
