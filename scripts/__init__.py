"""Tools for working on Facetwatch. They are not part of the installed package."""
