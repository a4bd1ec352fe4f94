"""Each result as a ggplot."""
