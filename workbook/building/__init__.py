"""The stages of a build: drawing, working, writing answers and replacing the output."""
