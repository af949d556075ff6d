"""The page that checks itself."""
