"""R's random stream, and the d, p, q and r functions."""
