"""Linear models: fitting them, and measuring their errors."""
