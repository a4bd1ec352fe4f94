"""The published rejection methods that R draws with, each written as a `Method` of attempts.py."""
