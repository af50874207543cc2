"""Connect, join the taggers' group, and do so again after each outage."""

import threading
from collections import defaultdict
from contextlib import closing

from facetwatch.store import Store
from facetwatch_services import metrics
from facetwatch_services.kafka import connect
from facetwatch_services.lifecycle import keep_running
from facetwatch_services.live_config import LiveConfig
from facetwatch_services.tagger.member import Member


class TaggerService:
    def __init__(self, config: LiveConfig) -> None:
        self.health = metrics.Health("tagger")
        self._config = config
        # By topic id and partition. It outlives an outage, so a batch that Redis keeps refusing is produced once.
        self._produced: defaultdict[str, dict[int, int]] = defaultdict(dict)

    def run(self, stop: threading.Event) -> None:
        keep_running("tagger", lambda: self._work(stop), stop, self.health)

    def _work(self, stop: threading.Event) -> None:
        settings = self._config.current()
        with closing(Store.connect(settings.redis)) as store:
            store.keys.check_writable()  # Do not unsettle the group by joining it while Redis is full.
            with connect(settings.kafka) as kafka, kafka.producer() as producer:
                kafka.ensure_topics()
                member = Member(settings, store, kafka, producer, self._produced)
                with kafka.consumer(member.start_at, member.topic_id) as consumer:
                    while not stop.is_set():
                        member.turn(consumer, self._config.current())
                        if member.at_work:
                            self.health.beat()
