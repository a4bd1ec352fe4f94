"""`lm` and `glm` on a Dask frame: each partition runs the in-memory code, and the small results merge."""
