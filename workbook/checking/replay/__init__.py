"""Reruns exercises, and compares their answers with what a book prints."""
