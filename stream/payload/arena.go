package payload

import "strings"

// arena makes many strings with one allocation. Its blocks are never reused, so
// the strings may be kept.
type arena struct{ block strings.Builder }

const arenaBlockBytes = 32 << 10

func (a *arena) keep(text []byte) string {
	if len(text) == 0 {
		return ""
	}
	if a.block.Cap()-a.block.Len() < len(text) {
		a.block.Reset()
		a.block.Grow(max(arenaBlockBytes, len(text)))
	}
	start := a.block.Len()
	a.block.Write(text)
	return a.block.String()[start:]
}
