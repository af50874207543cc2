"""The processes that run Facetwatch: the command line, collectors, taggers, the analyst and the page."""
