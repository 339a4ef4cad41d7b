"""The kNN algorithm on numpy arrays. `distance` and `voting` define it; `search` makes it fast."""
