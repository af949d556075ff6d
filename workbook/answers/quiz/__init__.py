"""The gaps that Moodle and Canvas can mark."""
