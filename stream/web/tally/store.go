// Package tally keeps the results of an output topic in bounded memory, and
// answers the dashboard's questions about them.
package tally

import (
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Store holds the last result of each id. It is safe for concurrent use, and a
// query never holds up Add.
type Store struct {
	budget int
	keep   time.Duration

	mutex    sync.Mutex
	reader   recordReader
	posts    []*Post // in order of arrival; only appended to, or replaced whole
	byKey    map[uint64]*Post
	retweets map[uint64]*Post // the head of each original's list
	bytes    int              // of posts, those that are gone included
	sampling sampling
	sequence int64

	unreadable int64
}

// NewStore returns a Store that holds about budget bytes. Unless keep is 0, it
// forgets a post some time after it has held it that long.
func NewStore(budget int, keep time.Duration) *Store {
	return &Store{budget: budget, keep: keep, byKey: map[uint64]*Post{}, retweets: map[uint64]*Post{}}
}

// Add takes one message of the topic: a result record or, without a value, the
// deletion of the post whose id is key. It keeps none of their memory. A post
// without a date of its own gets the message's timestamp.
func (s *Store) Add(key, value []byte, timestamp time.Time) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(value) == 0 {
		s.delete(xxhash.Sum64(key))
		return nil
	}
	now := time.Now()
	post, err := s.reader.read(value, now)
	if err != nil {
		s.unreadable++
		return err
	}
	if timestamp.Unix() <= 0 || timestamp.After(now) {
		timestamp = now
	}
	s.put(post, timestamp)
	// The tenth lets expired posts gather, as each compaction visits all.
	if s.bytes > s.budget || len(s.posts) > 0 && s.expired(s.posts[0], now.Add(-s.keep/10)) {
		s.compact(now)
	}
	return nil
}

func (s *Store) expired(post *Post, now time.Time) bool {
	return s.keep > 0 && now.UnixMilli()-post.added > s.keep.Milliseconds()
}

func (s *Store) put(post *Post, timestamp time.Time) {
	if old := s.byKey[post.key]; old == nil {
		if post.at == undated {
			post.at = timestamp.UnixMilli()
		}
		s.sequence++
		post.sequence = s.sequence
	} else {
		if post.at == undated {
			post.at = old.at
		}
		if post.at == old.at && post.kind == old.kind && post.score == old.score && post.fields == old.fields {
			return
		}
		post.sequence = old.sequence
		s.remove(old)
	}
	if s.sampling.keeps(post) {
		s.index(post)
	}
}

func (s *Store) index(post *Post) {
	s.posts = append(s.posts, post)
	s.bytes += post.size()
	s.byKey[post.key] = post
	if post.original != 0 {
		post.nextRetweet, s.retweets[post.original] = s.retweets[post.original], post
	}
}

// delete also removes the post's retweets, which show its words.
func (s *Store) delete(key uint64) {
	if post := s.byKey[key]; post != nil {
		s.remove(post)
	}
	for retweet := s.retweets[key]; retweet != nil; retweet = retweet.nextRetweet {
		s.remove(retweet)
	}
	delete(s.retweets, key)
}

func (s *Store) remove(post *Post) {
	if !post.gone.Swap(true) {
		delete(s.byKey, post.key)
	}
}

// compact drops what is gone or too old, and samples if that is not enough.
func (s *Store) compact(now time.Time) {
	kept := slices.DeleteFunc(slices.Clone(s.posts), func(p *Post) bool { return p.gone.Load() || s.expired(p, now) })
	s.sampling = s.sampling.fit(kept, s.budget)
	clear(s.byKey)
	clear(s.retweets)
	s.posts, s.bytes = kept[:0], 0
	for _, post := range kept {
		if s.sampling.keeps(post) {
			s.index(post)
		}
	}
	clear(kept[len(s.posts):])
}

// snapshot is the Store at one instant, but for posts that go afterwards.
type snapshot struct {
	posts                []*Post
	sampling             sampling
	sequence, unreadable int64
}

func (s *Store) snapshot() snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return snapshot{s.posts, s.sampling, s.sequence, s.unreadable}
}
