#!/usr/bin/env bash
# Times `deadpan run` beside its peers. Needs Linux, Java 17, Maven and Python 3.
#
#   bench/kafka/run.sh SHARED [PATTERN]
#
# SHARED is the folder that holds data/. PATTERN picks benchmarks; the default
# is all but the 30-minute Soak.
set -euo pipefail
shared=$(realpath "${1:?name the folder that holds data/}")
cd "$(dirname "$0")/../.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/deadpan/kafka-peer
python=$cache/venv/bin/python
if [ ! -f "$cache/model.bin" ]; then
	python3 -m venv "$cache/venv"
	"$python" -m pip install -q -r bench/kafka/requirements.txt
	"$python" bench/kafka/peer.py train "$shared/data/en/train.jsonl.gz" "$cache/model.bin"
fi
CGO_ENABLED=0 go build -o "$cache/deadpan" ./cmd/deadpan
export DEADPAN_TEST_SHARED=$shared DEADPAN_TEST_BINARY=$cache/deadpan KAFKA_JVM=${KAFKA_JVM:--Xmx1g}
export DEADPAN_TEST_PYTHON=$python DEADPAN_TEST_FASTTEXT_MODEL=$cache/model.bin
go test ./stream/broker/e2e -run '^$' -bench "${2:-Throughput|Latency|Takeover|Blocked}" -benchtime 1x -timeout 0
