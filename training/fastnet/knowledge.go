package fastnet

import (
	_ "embed"
	"strings"
)

// What the numeric detector knows of English and of everyday quantities.
var (
	//go:embed knowledge/stance.txt
	stanceWords string
	//go:embed knowledge/durations.txt
	durations string
	//go:embed knowledge/amounts.txt
	amounts string
	//go:embed knowledge/measures.txt
	measures string
	//go:embed knowledge/counts.txt
	counts string
)

func knowledge() string {
	return strings.Join([]string{stanceWords, durations, amounts, measures, counts}, "\n")
}
