package stream

import (
	"strconv"

	"github.com/deadpan/deadpan/stream/payload"
)

var outcomeKinds = [...]OutcomeKind{
	payload.KindPost: Labelled, payload.KindDeletion: Deleted, payload.KindSkipped: Skipped, payload.KindRejected: Rejected,
}

// Decode fills Outcomes from Messages, but classifies nothing: an outcome of
// kind Labelled has only its Post. Pipeline.Process does both.
func (b *Batch) Decode(decoder *payload.Decoder) {
	for i := range b.Messages {
		b.decodeMessage(decoder, i)
	}
}

func (b *Batch) decodeMessage(decoder *payload.Decoder, index int) {
	message := &b.Messages[index]
	err := message.Err
	switch {
	case err != nil:
	case message.Post != nil:
		b.posts = append(b.posts[:0], *message.Post)
	case message.Text:
		b.posts, err = decoder.DecodeText(b.posts[:0], message.Value)
	default:
		b.posts, err = decoder.Decode(b.posts[:0], message.Value)
	}
	if err != nil {
		b.Outcomes = append(b.Outcomes, Outcome{Kind: Rejected, Message: index, Err: err})
		return
	}
	for i := range b.posts {
		post := &b.posts[i]
		if post.ID == "" && post.Kind == payload.KindPost {
			post.ID = message.Place.String()
			if len(b.posts) > 1 {
				post.ID += "#" + strconv.Itoa(i+1)
			}
		}
		b.Outcomes = append(b.Outcomes, Outcome{})
		outcome := &b.Outcomes[len(b.Outcomes)-1]
		outcome.Kind, outcome.Message, outcome.Post = outcomeKinds[post.Kind], index, *post
		if outcome.Kind == Rejected {
			outcome.Err, outcome.Post.Problem = post.Problem, nil
		}
	}
}
