"""Arrays that have labels on every side, but are not tables to R."""

from rparity.base.tables import Table

# In a frame's `attrs`: the lists of columns that R holds as one matrix, and so prints in one format.
MATRIX_COLUMNS = "matrix_columns"


class LabelledArray(Table):
    """It is indexed as a table is, but printed as a plain matrix: each column in a format of its own."""
