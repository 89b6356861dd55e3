#!/usr/bin/env bash
# The alerts pass their tests, and a real Prometheus that scrapes the demo answers every query of the Grafana dashboard.
set -euo pipefail
source .ci/suites/support.bash
need prometheus
need promtool prometheus
need curl
need jq
need ss iproute2

promtool check config deploy/prometheus/prometheus.yml
promtool test rules deploy/prometheus/alerts_test.yml

go build -o "$scratch/deadpan" ./cmd/deadpan
start_demo "$scratch/deadpan" --rate 20 --shadow "$(realpath internal/bundled/en.*)"
curl -fsS "$demo_url/metrics" >"$scratch/metrics"
promtool check metrics <"$scratch/metrics"
for name in $(grep -ohP '(?<!:)deadpan_[a-z_]+' deploy/prometheus/alerts.yml docs/monitoring.md | sort -u); do
  eventually page_matches "$demo_url/metrics" "^$name(_bucket)?[ {]"
done

cp deploy/prometheus/alerts.yml "$scratch/"
sed "s/15s/1s/; s/127.0.0.1:9464/${demo_url#http://}/" deploy/prometheus/prometheus.yml >"$scratch/prometheus.yml"
prometheus --config.file "$scratch/prometheus.yml" --storage.tsdb.path "$scratch/data" --web.listen-address 127.0.0.1:0 --log.level error &
started+=($!)
address_of() { ss -Hltnp | grep "pid=$1," | grep -o '127.0.0.1:[0-9]*'; }
eventually address_of $!
api=http://$(address_of $!)/api/v1

has_data() {
  curl -fsS "$api/query" --data-urlencode "query=$1" | jq -e 'any(.data.result[]; .value[1] != "NaN")'
}
# Grafana's variables, as it would fill them.
jq -r '.panels[].targets[].expr | gsub("\\$job"; "deadpan") | gsub("\\$__(rate_interval|range)"; "1m")' deploy/grafana/deadpan.json >"$scratch/queries"
while read -r query; do
  eventually has_data "$query"
done <"$scratch/queries"
curl -fsS "$api/rules" | jq -e '[.data.groups[].rules[].health] | length > 0 and all(. != "err")' >/dev/null || fail "a rule cannot be evaluated"
echo "All $(wc -l <"$scratch/queries") queries return data."
