"""What is computed from a fit or a sample: summaries, tests, influence, selection, resampling."""
