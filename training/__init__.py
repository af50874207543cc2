"""Rebuilds the weights in shared/facetwatch/keywords/weights from the examples beside this file."""
