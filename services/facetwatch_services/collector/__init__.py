"""Collectors: a live feed into the posts topic. Read feed.py, then reader.py, then service.py."""
