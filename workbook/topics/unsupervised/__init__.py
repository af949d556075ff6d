"""Clusters and principal components."""
