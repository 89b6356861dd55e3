# Apache Kafka, a sample feed, the worker and the live page at http://localhost:8080.
# For trying things out: one broker, no logins, and ports on loopback only.
name: deadpan

x-deadpan: &deadpan
  build: .
  environment:
    DEADPAN_BROKERS: kafka:19092
  depends_on:
    topics:
      condition: service_completed_successfully
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]

services:
  kafka:
    image: &kafka-image apache/kafka:4.1.0
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 10s
      timeout: 20s
      retries: 12
    restart: unless-stopped

  topics:
    image: *kafka-image
    depends_on:
      kafka:
        condition: service_healthy
    entrypoint: [sh, -ec]
    command:
      - |
        for topic in tweets labelled labelled.dlq; do
          /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --create --if-not-exists --partitions 6 --topic $$topic
        done

  feed:
    <<: *deadpan
    command: [demo, feed, --topic, tweets]

  worker:
    <<: *deadpan
    command: [run, --in, tweets, --out, labelled, --group, deadpan, --http, "0.0.0.0:9090"]
    stop_grace_period: 15s

  dashboard:
    <<: *deadpan
    command: [dashboard, --topic, labelled, --http, "0.0.0.0:8080", --no-token, --allow-host, localhost]
    ports: ["127.0.0.1:8080:8080"]
