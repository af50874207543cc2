"""Other ways to build the tagger, for comparison. Each takes a job file and runs until it is stopped.

They match a fixed list of keywords, and do less than Facetwatch: no formats, masking, scores, copies or samples, and
counts that a crash can double.
"""
