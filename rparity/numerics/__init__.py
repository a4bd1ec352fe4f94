"""Least squares, bases and smoothers. Arrays in, arrays out; no pandas."""
