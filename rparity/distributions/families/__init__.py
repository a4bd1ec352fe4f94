"""One file for each family: its definition, and its `d`, `p`, `q` and `r` functions."""
