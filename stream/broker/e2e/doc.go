// Package e2e holds the tests and benchmarks that run the built binary as a
// process, mostly against Apache Kafka. docs/kafka-testing.md says how to run them.
package e2e
