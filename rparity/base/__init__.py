"""R's vectors, factors and frames, and the statistics that describe them."""
