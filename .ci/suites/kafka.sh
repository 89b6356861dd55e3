#!/usr/bin/env bash
# The worker on Apache Kafka: the tests that also run on the embedded broker,
# then kills, freezes, logins and other people's clients.
set -euo pipefail

missing=()
for need in java:default-jre-headless mvn:maven kcat:kcat; do
	command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
done
if [ ${#missing[@]} -gt 0 ]; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
fi

work=$(mktemp -d)
trap 'scripts/kafka.sh stop "$work/kafka"; rm -rf "$work"' EXIT

brokers=$(scripts/kafka.sh start "$work/kafka")
DEADPAN_TEST_BROKERS=$brokers go test -count=1 -parallel 8 ./stream/broker
scripts/kafka.sh stop "$work/kafka"

go build -o "$work/deadpan" ./cmd/deadpan
DEADPAN_TEST_BINARY=$work/deadpan go test -count=1 -v ./stream/broker/e2e
