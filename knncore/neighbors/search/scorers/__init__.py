"""Cheap approximate scores for (query, training row) pairs, with bounds that keep the search exact."""
