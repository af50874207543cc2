global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: [alertmanager:9093]

scrape_configs:
  - job_name: facetwatch
    # Compose gives a scaled service one address for each of its containers.
    dns_sd_configs:
      - names: [tagger, analyst, bluesky]
        type: A
        port: 9464
        refresh_interval: 15s
