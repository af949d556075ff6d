"""Exercise sheets with verified, worked answer keys."""
