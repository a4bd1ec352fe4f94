"""The classical tests. They share one result type."""
