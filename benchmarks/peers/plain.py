"""The plain build: kafka-python, NLTK's TweetTokenizer and Porter stemmer, and pipelined HINCRBY."""

import json

from kafka import KafkaConsumer, KafkaProducer
from nltk.stem import PorterStemmer
from nltk.tokenize import TweetTokenizer
from redis import Redis

from benchmarks.peers.job import phrases_and_pairs, read_job

job = read_job()
tokenize, stem = TweetTokenizer(preserve_case=False, strip_handles=True).tokenize, PorterStemmer().stem
features = {stem(spelling): name for spelling, name in job.features.items()}
consumer = KafkaConsumer(
    job.posts_topic,
    bootstrap_servers=job.kafka,
    group_id=job.group,
    auto_offset_reset="earliest",
    enable_auto_commit=False,
    max_poll_records=2000,
)
producer = KafkaProducer(bootstrap_servers=job.kafka, acks="all", linger_ms=1000, batch_size=960 << 10)
counters = Redis.from_url(job.redis).pipeline(transaction=False)

while True:
    records = [record for records in consumer.poll(1000).values() for record in records]
    for record in records:
        post = json.loads(record.value)
        stems = [stem(word) for word in tokenize(post["text"]) if word.isalnum() and word not in job.stop_words]
        post["features"] = list({features[each] for each in stems if each in features})
        post["feature_related"] = bool(post["features"])
        producer.send(job.tagged_topic, json.dumps(post).encode(), post["id"].encode())
        minute = f"{job.group}:{post['created_at'][:16]}"
        for term in {*stems, *(phrases_and_pairs(stems, job.pair_words) if job.pair_words else ())}:
            counters.hincrby(minute, term)
    if records:
        producer.flush()
        counters.execute()
        consumer.commit()
