"""Results as plain frames, with the column names of R's broom: `tidy`, `glance` and `augment`."""
