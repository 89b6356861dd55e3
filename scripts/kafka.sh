#!/usr/bin/env bash
# Runs Apache Kafka on loopback for tests and benchmarks. Needs Java 17 and Maven.
#
#   kafka.sh start DIR [BROKERS]   start 1 or 3 brokers and print their addresses
#   kafka.sh kill DIR N            SIGKILL broker N, from 1
#   kafka.sh revive DIR N          start it again
#   kafka.sh stop DIR
#   kafka.sh tool CLASS [ARG...]   run one of Kafka's own tools
#
# Broker N listens on KAFKA_PORT + N - 1, and its controller 10 ports higher.
# KAFKA_SETTINGS may name a file of properties that replace the ones below.
set -euo pipefail

version=${KAFKA_VERSION:-4.4.0}
first_port=${KAFKA_PORT:-19092}
scripts=$(cd "$(dirname "$0")" && pwd)
jars=${XDG_CACHE_HOME:-$HOME/.cache}/deadpan/kafka-$version
# Short runs on few cores are faster without the optimising compiler.
read -ra jvm <<<"${KAFKA_JVM:--Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC}"
java=(java "${jvm[@]}" -cp "$jars/*" "-Dlog4j2.configurationFile=$scripts/kafka-log4j2.properties")

fetch() {
	[ -d "$jars" ] && return
	mvn -q -B -f "$scripts/kafka-pom.xml" "-Dkafka.version=$version" -DincludeScope=runtime "-DoutputDirectory=$jars.part" \
		org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies >&2
	mv "$jars.part" "$jars"
}

configure() {
	local node=$1 count=$2 voters=$3
	local port=$((first_port + node - 1))
	cat <<-EOF
		node.id=$node
		process.roles=broker,controller
		controller.quorum.voters=$voters
		controller.listener.names=CONTROLLER
		listeners=PLAINTEXT://127.0.0.1:$port,CONTROLLER://127.0.0.1:$((port + 10))
		log.dirs=$dir/$node/data
		auto.create.topics.enable=false
		initial.broker.registration.timeout.ms=300000
		group.min.session.timeout.ms=1000
		group.initial.rebalance.delay.ms=0
		default.replication.factor=$count
		min.insync.replicas=$((count / 2 + 1))
		offsets.topic.num.partitions=3
		offsets.topic.replication.factor=$count
		transaction.state.log.num.partitions=3
		transaction.state.log.replication.factor=$count
		transaction.state.log.min.isr=$((count / 2 + 1))
		log.cleaner.dedupe.buffer.size=8388608
		log.cleaner.backoff.ms=500
	EOF
	cat "${KAFKA_SETTINGS:-/dev/null}"
}

launch() {
	"${java[@]}" kafka.Kafka "$dir/$1/server.properties" >"$dir/$1/log" 2>&1 </dev/null &
	echo $! >"$dir/$1/pid"
}

await() {
	for _ in {1..1500}; do
		grep -q 'Kafka Server started' "$dir/$1/log" && return
		kill -0 "$(<"$dir/$1/pid")" 2>/dev/null || break
		sleep 0.2
	done
	tail -n 30 "$dir/$1/log" >&2
	echo "broker $1 did not start" >&2
	return 1
}

halt() {
	[ -f "$1" ] || return 0
	kill -KILL "$(<"$1")" 2>/dev/null || true
	rm "$1"
}

start() {
	local count=$1 voters='' addresses='' node
	for ((node = 1; node <= count; node++)); do
		voters+=${voters:+,}$node@127.0.0.1:$((first_port + node + 9))
		addresses+=${addresses:+,}127.0.0.1:$((first_port + node - 1))
	done
	for ((node = 1; node <= count; node++)); do
		mkdir -p "$dir/$node"
		configure $node "$count" "$voters" >"$dir/$node/server.properties"
		"${java[@]}" kafka.tools.StorageTool format --ignore-formatted -t deadpanTestCluster0001 -c "$dir/$node/server.properties" >&2
	done
	for ((node = 1; node <= count; node++)); do launch $node; done
	for ((node = 1; node <= count; node++)); do await $node; done
	echo "$addresses"
}

dir=${2:-}
case ${1:-}:$# in
start:[23])
	fetch
	start "${3:-1}"
	;;
kill:3) halt "$dir/$3/pid" ;;
revive:3) launch "$3" && await "$3" ;;
stop:2) for pid in "$dir"/*/pid; do halt "$pid"; done ;;
tool:*) fetch && exec "${java[@]}" "${@:2}" ;;
*) sed -n '2,11s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
