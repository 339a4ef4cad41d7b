"""Helpers that are independent of kNN."""
