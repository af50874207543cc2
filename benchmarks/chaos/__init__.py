"""Break a running system on purpose, and compare what it ends with against a run that was left alone."""
