package payload

import "github.com/deadpan/deadpan/stream/internal/jsonscan"

// includes holds the users and tweets beside an API v2 response, and indexes
// them on first use.
type includes struct {
	value         jsonscan.Value
	users, tweets map[string]jsonscan.Value
}

func (in *includes) tweet(id string) jsonscan.Value {
	if in.tweets == nil {
		in.tweets = indexByID(member(in.value, `"tweets"`), func(tweet jsonscan.Value) jsonscan.Value { return tweet })
	}
	return in.tweets[id]
}

func (in *includes) username(id string) jsonscan.Value {
	if in.users == nil {
		in.users = indexByID(member(in.value, `"users"`), func(user jsonscan.Value) jsonscan.Value { return member(user, `"username"`) })
	}
	return in.users[id]
}

func indexByID(list jsonscan.Value, pick func(jsonscan.Value) jsonscan.Value) map[string]jsonscan.Value {
	index := map[string]jsonscan.Value{}
	var scratch []byte
	for element := range list.Elements() {
		if id := member(element, `"id"`).Text(&scratch); len(id) > 0 {
			index[string(id)] = pick(element)
		}
	}
	return index
}

func member(object jsonscan.Value, quotedKey string) jsonscan.Value {
	for key, value := range object.Members() {
		if string(key) == quotedKey {
			return value
		}
	}
	return nil
}
