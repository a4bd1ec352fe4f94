"""Fits and their predictions."""
