"""Bias, variance and learning curves."""
