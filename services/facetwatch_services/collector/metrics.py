"""What a collector tells about its feed."""

from prometheus_client import Counter, Gauge

RECORDS = Counter("facetwatch_collector_records", "Posts that the feed sent, about any subject.", ["feed"])
UNREADABLE = Counter("facetwatch_collector_unreadable", "Records from the feed that could not be read.", ["feed"])
POSTS = Counter("facetwatch_collector_posts", "Matching posts that Kafka has acknowledged.", ["feed"])
DELETES = Counter("facetwatch_collector_deletes", "Deletes of those posts that Kafka has acknowledged.", ["feed"])
DROPS = Counter("facetwatch_collector_drops", "Connections to the feed that failed or ended.", ["feed", "cause"])
GAPS = Counter("facetwatch_collector_gaps", "Times that posts missed while away could not all be fetched.", ["feed"])
NEWEST_POST = Gauge(
    "facetwatch_collector_newest_post_timestamp_seconds", "The time of the latest post read from the feed.", ["feed"]
)
ALLOWANCE_LEFT = Gauge(
    "facetwatch_collector_daily_posts_left", "What is left of today's cap on billed posts.", ["feed"]
)
