"""From counters to incidents: the clock, bursts of a term's share, and the posts that explain them."""
