"""R's text layout for numbers, vectors, matrices and coefficient tables. Knows nothing of models."""
