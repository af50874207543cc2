# These alerts say that the monitor is blind. Incidents do not pass through Prometheus.
# A standby analyst reports the same stored figures as the one at work, hence max() where a sum might be expected.
groups:
  - name: facetwatch
    rules:
      - alert: FacetwatchServiceDown
        expr: absent(facetwatch_ready{service="tagger"} == 1) or absent(facetwatch_ready{service="analyst"} == 1)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Facetwatch cannot raise incidents
          description: A tagger and an analyst must both be at work, and for 5 minutes they have not been.
          runbook: docs/alerting.md#facetwatchservicedown

      - alert: FacetwatchServerDown
        expr: max by (server) (facetwatch_server_up) == 0
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: Facetwatch cannot use {{ $labels.server }}
          description: The analyst has had no answer from {{ $labels.server }} for 3 minutes.
          runbook: docs/alerting.md#facetwatchserverdown

      - alert: FacetwatchNoInput
        expr: max(increase(facetwatch_stored_posts_total[15m])) == 0
        for: 45m
        labels:
          severity: warning
        annotations:
          summary: Facetwatch is getting no posts
          description: No post has been counted for an hour.
          runbook: docs/alerting.md#facetwatchnoinput

      # A backlog that would take over five minutes at the present speed, or one that only ever grows.
      # A lag of 1 may be the marker that ends a producer's transaction, which is never delivered.
      - alert: FacetwatchLagging
        expr: |
          sum(max by (partition) (min_over_time(facetwatch_lag_records[5m]) > 1))
            > 300 * max(rate(facetwatch_stored_posts_total[5m]))
          or
          sum(max by (partition) (
            min_over_time(facetwatch_lag_records[5m]) > 1 and resets(facetwatch_lag_records[5m]) == 0
          ))
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Facetwatch is falling behind its feed
          description: "{{ $value | humanize }} records are waiting, so incidents will be raised late."
          runbook: docs/alerting.md#facetwatchlagging

      - alert: FacetwatchModelStale
        expr: |
          time() - max by (product) (facetwatch_model_checked_timestamp_seconds) > 3600
          and max by (product) (facetwatch_hour_posts{kind="counted"}) >= 50
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Facetwatch has stopped learning about {{ $labels.product }}
          description: Posts about {{ $labels.product }} arrive, but its model has not been reviewed for over an hour.
          runbook: docs/alerting.md#facetwatchmodelstale

      - alert: FacetwatchManyRejects
        expr: |
          max(increase(facetwatch_stored_rejects_total[15m])) > 10
          and max(increase(facetwatch_stored_rejects_total[15m]) / increase(facetwatch_stored_posts_total[15m])) > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Facetwatch cannot read many of its records
          description: More than one record is rejected for every 20 posts.
          runbook: docs/alerting.md#facetwatchmanyrejects

      # A tagger finds the gap as it starts, before its first scrape, where increase() cannot see it.
      - alert: FacetwatchRecordsLost
        expr: |
          sum(increase(facetwatch_offsets_skipped_total[30m])) > 0
          or sum(facetwatch_offsets_skipped_total unless facetwatch_offsets_skipped_total offset 30m) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: Kafka dropped posts before Facetwatch read them
          description: The counters lack the posts that were dropped.
          runbook: docs/alerting.md#facetwatchrecordslost

      - alert: FacetwatchRedisFilling
        expr: max(facetwatch_redis_used_bytes / facetwatch_redis_limit_bytes) > 0.85
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Facetwatch's Redis is nearly full
          description: Redis is at {{ $value | humanizePercentage }} of its limit. Counting stops when it is full.
          runbook: docs/alerting.md#facetwatchredisfilling

      - alert: FacetwatchAlertsUndelivered
        expr: sum(increase(facetwatch_alertmanager_failures_total[2m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Facetwatch cannot deliver its incidents
          description: The analyst has been failing to reach Alertmanager for 5 minutes. The incidents are kept.
          runbook: docs/alerting.md#facetwatchalertsundelivered
