# docker compose --profile demo up    The page is at http://localhost:8080, and Grafana at http://localhost:3000.
# Nothing here has a password, so every port is published on loopback only. See docs/deployment.md.
name: facetwatch

x-logging: &logging
  driver: local # Rotates by default.

x-environment: &environment
  FACETWATCH_CONFIG: /etc/facetwatch/facetwatch.toml
  FACETWATCH_KAFKA__BOOTSTRAP_SERVERS: kafka:19092
  FACETWATCH_REDIS__URL: redis://redis:6379/0
  FACETWATCH_ALERTS__ALERTMANAGER_URL: http://alertmanager:9093
  FACETWATCH_METRICS__HOST: 0.0.0.0
  FACETWATCH_METRICS__PORT: 9464

x-facetwatch: &facetwatch
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment: *environment
  volumes: ["${CONFIG_FOLDER:-./deploy/config}:/etc/facetwatch:ro"]
  depends_on:
    kafka: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/readyz', timeout=3)"]
    interval: 10s
    start_period: 1m
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s # Time to finish the batch in hand.
  restart: unless-stopped
  logging: *logging

services:
  tagger:
    <<: *facetwatch
    command: [run, tagger]

  analyst:
    <<: *facetwatch
    command: [run, analyst]

  web:
    <<: *facetwatch
    command: [run, web]
    environment:
      <<: *environment
      FACETWATCH_WEB__HOST: 0.0.0.0
      FACETWATCH_WEB__BEHIND_PROXY: "true" # Docker's own, which takes connections from loopback only.
      FACETWATCH_WEB__TOKEN: ${WEB_TOKEN:-}
    ports: ["127.0.0.1:8080:8080"]

  demo:
    <<: *facetwatch
    profiles: [demo]
    command: [demo, --publish]
    healthcheck: { disable: true }
    restart: "no" # A restart would publish a second history.

  bluesky:
    <<: *facetwatch
    profiles: [bluesky]
    command: [collect, bluesky]

  kafka:
    image: apache/kafka:4.2.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: STACK://0.0.0.0:19092,HOST://0.0.0.0:9092,CONTROLLER://localhost:19093
      KAFKA_ADVERTISED_LISTENERS: STACK://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: STACK:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:19093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes: ["kafka:/var/lib/kafka/data"]
    ports: ["127.0.0.1:9092:9092"]
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/19092"] # Kafka's own tools would start a JVM each time.
      interval: 5s
      start_period: 2m
    stop_grace_period: 30s
    restart: unless-stopped
    logging: *logging

  redis:
    image: redis:7.2.11-alpine
    # When full, Redis must refuse writes, which the taggers wait out, and never evict counters.
    command: [redis-server, --appendonly, "yes", --maxmemory, "${REDIS_MEMORY:-2gb}", --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli -u redis://127.0.0.1:6379 ping | grep -q PONG"]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    logging: *logging

  prometheus:
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=0.0.0.0:9090
      - --web.external-url=http://localhost:9090
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]
      interval: 10s
    restart: unless-stopped
    logging: *logging

  alertmanager:
    image: prom/alertmanager:v0.28.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --web.listen-address=0.0.0.0:9093
      - --web.external-url=http://localhost:9093
      - --cluster.listen-address=
    volumes: ["./deploy/alertmanager:/etc/alertmanager:ro", "alertmanager:/alertmanager"]
    ports: ["127.0.0.1:9093:9093"]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9093/-/ready"]
      interval: 10s
    restart: unless-stopped
    logging: *logging

  grafana:
    image: grafana/grafana:12.1.1
    environment: # No account exists. Whoever reaches the port may look, and may change nothing.
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/chatter.json
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]
      interval: 10s
      start_period: 1m
    restart: unless-stopped
    logging: *logging

volumes:
  kafka:
  redis:
  prometheus:
  alertmanager:
  grafana:
