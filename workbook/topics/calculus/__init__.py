"""Derivatives, gradients and curves."""
