"""Fits as other libraries see them: statsmodels and scikit-learn."""
