package broker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/deadpan/deadpan/stream"
)

// DefaultSessionTimeout is how long a silent worker keeps its partitions.
const DefaultSessionTimeout = 10 * time.Second

// WorkerOptions say what a Worker reads and writes.
type WorkerOptions struct {
	In    []string
	Group string
	Out   SinkOptions
	// DeadLetters is a topic. If empty, it is Out.Topic plus ".dlq", and is
	// created where it is missing.
	DeadLetters    string
	ExactlyOnce    bool
	SessionTimeout time.Duration

	// Start applies to partitions for which the group has no offset.
	Start Position
	// Until, if not nil, makes Run return there.
	Until *Position

	KeepKey  bool // key results as their input, not by id
	KeepTime bool // stamp results as their input, not with the present

	// OnBatch, if not nil, is called in order for each batch that the broker has
	// acknowledged, with the time since it was fetched. It holds up the stream,
	// and must keep none of the batch's memory.
	OnBatch func(batch *stream.Batch, latency time.Duration)
}

// DeadLetterTopic names the dead-letter topic that goes with an output topic.
func DeadLetterTopic(out string) string { return out + ".dlq" }

func (o *WorkerOptions) deadLetterTopic() string {
	return cmp.Or(o.DeadLetters, DeadLetterTopic(o.Out.Topic))
}

func (o *WorkerOptions) outputs() []string { return append(o.Out.topics(), o.deadLetterTopic()) }

func (o *WorkerOptions) creatable() []string {
	switch {
	case o.Out.CreateTopics:
		return append(o.outputs(), o.In...)
	case o.DeadLetters == "":
		return []string{o.deadLetterTopic()}
	}
	return nil
}

// Validate refuses settings that contradict each other.
func (o *WorkerOptions) Validate() error {
	outputs := o.outputs()
	for i, topic := range outputs {
		if slices.Contains(o.In, topic) {
			return fmt.Errorf("topic %q is both read and written, which would feed the output back into the input", topic)
		}
		if slices.Contains(outputs[:i], topic) {
			return fmt.Errorf("--out, --dlq and --deletes-out must differ, but two are %q", topic)
		}
	}
	switch {
	case len(o.In) == 0 || slices.Contains(o.In, "") || o.Out.Topic == "" || o.Group == "":
		return errors.New("--in, --out and --group each need a name")
	case o.Out.SkipDeletes && o.Out.DeletesTopic != "":
		return errors.New("--deletes skip and --deletes-out contradict each other")
	case o.KeepKey && !o.Out.SkipDeletes && o.Out.DeletesTopic == "":
		return errors.New("--key input needs --deletes skip or --deletes-out TOPIC: a tombstone under the input's key would delete other posts, or none")
	case o.SessionTimeout != 0 && (o.SessionTimeout < 100*time.Millisecond || o.SessionTimeout > time.Hour):
		return fmt.Errorf("--session-timeout %s is not between 100ms and 1h", o.SessionTimeout)
	case o.Start.at.After(time.Now()):
		return errors.New("--start is in the future")
	case o.Until != nil && (*o.Until == Earliest || !o.Until.end && o.Until.at.Before(o.Start.at)):
		return errors.New("--until lies before --start")
	}
	_, err := o.Out.Compression.codec()
	return err
}
