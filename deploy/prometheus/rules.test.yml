# promtool test rules deploy/prometheus/rules.test.yml
# A check with no exp_alerts says that the alert is silent.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: one tagger of two is enough, but the analyst vanishes after 20 minutes
    interval: 1m
    input_series:
      - { series: 'facetwatch_ready{service="tagger", instance="a"}', values: 1x60 }
      - { series: 'facetwatch_ready{service="tagger", instance="b"}', values: 0x60 }
      - { series: 'facetwatch_ready{service="analyst"}', values: 1x20 stale }
    alert_rule_test:
      - { eval_time: 24m, alertname: FacetwatchServiceDown }
      - eval_time: 27m
        alertname: FacetwatchServiceDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Facetwatch cannot raise incidents
              description: A tagger and an analyst must both be at work, and for 5 minutes they have not been.
              runbook: docs/alerting.md#facetwatchservicedown

  - name: Kafka restarts, and Redis stays away
    interval: 1m
    input_series:
      - { series: 'facetwatch_server_up{server="kafka"}', values: 1 0 0 1x10 }
      - { series: 'facetwatch_server_up{server="redis"}', values: 1 0x12 }
    alert_rule_test:
      - { eval_time: 2m, alertname: FacetwatchServerDown }
      - eval_time: 5m
        alertname: FacetwatchServerDown
        exp_alerts:
          - exp_labels: { severity: critical, server: redis }
            exp_annotations:
              summary: Facetwatch cannot use redis
              description: The analyst has had no answer from redis for 3 minutes.
              runbook: docs/alerting.md#facetwatchserverdown

  - name: the feed stops after 30 minutes
    interval: 1m
    input_series:
      - { series: facetwatch_stored_posts_total, values: 0+1x30 30x90 }
    alert_rule_test:
      - { eval_time: 85m, alertname: FacetwatchNoInput }
      - eval_time: 92m
        alertname: FacetwatchNoInput
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Facetwatch is getting no posts
              description: No post has been counted for an hour.
              runbook: docs/alerting.md#facetwatchnoinput

  - name: a large backlog drains slowly, and stops mattering near its end
    interval: 1m
    input_series:
      - { series: 'facetwatch_lag_records{partition="0"}', values: 40000-1000x40 }
      - { series: facetwatch_stored_posts_total, values: 0+1000x40 }
    alert_rule_test:
      - eval_time: 20m
        alertname: FacetwatchLagging
        exp_alerts: &lagging
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Facetwatch is falling behind its feed
              description: 20k records are waiting, so incidents will be raised late.
              runbook: docs/alerting.md#facetwatchlagging
      - { eval_time: 38m, alertname: FacetwatchLagging }

  - name: one partition of a busy feed is stuck
    interval: 1m
    input_series:
      - { series: 'facetwatch_lag_records{partition="0"}', values: 0x30 }
      - { series: 'facetwatch_lag_records{partition="1"}', values: 20000x30 }
      - { series: facetwatch_stored_posts_total, values: 0+100000x30 }
    alert_rule_test:
      - { eval_time: 20m, alertname: FacetwatchLagging, exp_alerts: *lagging }

  - name: a busy feed always has a few records in flight
    interval: 1m
    input_series:
      - { series: 'facetwatch_lag_records{partition="0"}', values: 90 40 70 30 80 20 60 50 90 40 70 30 80 20 60 50 }
      - { series: facetwatch_stored_posts_total, values: 0+100000x15 }
    alert_rule_test:
      - { eval_time: 15m, alertname: FacetwatchLagging }

  - name: only the product that has posts and an unreviewed model is stale
    interval: 1m
    input_series:
      - { series: 'facetwatch_model_checked_timestamp_seconds{product="stuck"}', values: 0x90 }
      - { series: 'facetwatch_model_checked_timestamp_seconds{product="quiet"}', values: 0x90 }
      - { series: 'facetwatch_model_checked_timestamp_seconds{product="fresh"}', values: 0+60x90 }
      - { series: 'facetwatch_hour_posts{product="stuck", kind="counted"}', values: 500x90 }
      - { series: 'facetwatch_hour_posts{product="quiet", kind="counted"}', values: 3x90 }
      - { series: 'facetwatch_hour_posts{product="fresh", kind="counted"}', values: 500x90 }
    alert_rule_test:
      - { eval_time: 70m, alertname: FacetwatchModelStale }
      - eval_time: 80m
        alertname: FacetwatchModelStale
        exp_alerts:
          - exp_labels: { severity: warning, product: stuck }
            exp_annotations:
              summary: Facetwatch has stopped learning about stuck
              description: Posts about stuck arrive, but its model has not been reviewed for over an hour.
              runbook: docs/alerting.md#facetwatchmodelstale

  - name: one reject in a hundred, and after 40 minutes nothing but rejects
    interval: 1m
    input_series:
      - { series: facetwatch_stored_posts_total, values: 0+100x40 4000x40 }
      - { series: facetwatch_stored_rejects_total, values: 0+1x40 140+100x40 }
    alert_rule_test:
      - { eval_time: 40m, alertname: FacetwatchManyRejects }
      - eval_time: 70m
        alertname: FacetwatchManyRejects
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Facetwatch cannot read many of its records
              description: More than one record is rejected for every 20 posts.
              runbook: docs/alerting.md#facetwatchmanyrejects

  - name: a tagger starts after 10 minutes and finds a gap
    interval: 1m
    input_series:
      - { series: 'facetwatch_offsets_skipped_total{instance="old"}', values: 0x60 }
      - { series: 'facetwatch_offsets_skipped_total{instance="new"}', values: _x10 700x50 }
    alert_rule_test:
      - { eval_time: 9m, alertname: FacetwatchRecordsLost }
      - eval_time: 15m
        alertname: FacetwatchRecordsLost
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Kafka dropped posts before Facetwatch read them
              description: The counters lack the posts that were dropped.
              runbook: docs/alerting.md#facetwatchrecordslost
      - { eval_time: 50m, alertname: FacetwatchRecordsLost }

  - name: Redis fills up
    interval: 1m
    input_series:
      - { series: facetwatch_redis_used_bytes, values: 500x20 900x20 }
      - { series: facetwatch_redis_limit_bytes, values: 1000x40 }
    alert_rule_test:
      - { eval_time: 20m, alertname: FacetwatchRedisFilling }
      - eval_time: 35m
        alertname: FacetwatchRedisFilling
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Facetwatch's Redis is nearly full
              description: Redis is at 90% of its limit. Counting stops when it is full.
              runbook: docs/alerting.md#facetwatchredisfilling

  - name: one failed delivery, and later an outage
    interval: 1m
    input_series:
      - { series: facetwatch_alertmanager_failures_total, values: 0 1x19 2+12x20 }
    alert_rule_test:
      - { eval_time: 7m, alertname: FacetwatchAlertsUndelivered }
      - eval_time: 30m
        alertname: FacetwatchAlertsUndelivered
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Facetwatch cannot deliver its incidents
              description: The analyst has been failing to reach Alertmanager for 5 minutes. The incidents are kept.
              runbook: docs/alerting.md#facetwatchalertsundelivered
