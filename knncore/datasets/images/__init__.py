"""Rows that are images: their statistics, and the conversion of a drawing into one more such row."""
