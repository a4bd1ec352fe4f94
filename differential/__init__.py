"""Compares rparity with R on random data and formulas. It needs R, so it is run on demand."""
