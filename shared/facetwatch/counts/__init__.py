"""What is kept of a feed: counters by term and time, a sample of posts, and a memory for copies."""
