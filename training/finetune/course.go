package finetune

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer"
	"github.com/deadpan/deadpan/training/leaks"
	"github.com/deadpan/deadpan/training/recipe"
)

// course is the examples of a whole run, each with the time, from 0 to 1, at which it is shown.
type course struct {
	random *rand.Rand
	shown  []showing
}

type showing struct {
	example *recipe.Example
	time    float64
}

// add shows count of the examples, in passes that follow each other.
func (c *course) add(examples []*recipe.Example, count int) {
	for i := 0; i < count && len(examples) > 0; i++ {
		if i%len(examples) == 0 {
			c.random.Shuffle(len(examples), func(a, b int) { examples[a], examples[b] = examples[b], examples[a] })
		}
		c.shown = append(c.shown, showing{examples[i%len(examples)], (float64(i) + c.random.Float64()) / float64(count)})
	}
}

// planLessons returns all that a run learns from, in order.
func planLessons(job *recipe.Job) ([]lesson, error) {
	passes, err := parsePasses(job.Settings.String("passes"))
	if err != nil {
		return nil, err
	}
	c := &course{random: rand.New(rand.NewPCG(job.Seed, 1))}
	named := map[string][]*recipe.Example{}
	// others sets the examples of the named sources aside, and counts their showings.
	others := func(examples []recipe.Example) (rest []*recipe.Example, taken float64) {
		for i := range examples {
			if times, ok := passes[examples[i].Origin]; ok {
				named[examples[i].Origin] = append(named[examples[i].Origin], &examples[i])
				taken += times
			} else {
				rest = append(rest, &examples[i])
			}
		}
		return rest, taken
	}
	labelled, labelledTaken := others(job.Train)
	weak, weakTaken := others(job.Unlabelled)
	for _, origin := range slices.Sorted(maps.Keys(passes)) {
		if len(named[origin]) == 0 {
			return nil, fmt.Errorf("setting passes names the source %q, which no post has", origin)
		}
		c.add(named[origin], int(math.Round(passes[origin]*float64(len(named[origin])))))
	}
	weakShare := job.Settings.Float("weak-share")
	if len(job.Unlabelled) == 0 {
		weakShare = 0
	}
	total := float64(job.Settings.Int("examples"))
	if total == 0 {
		total = (labelledTaken + float64(job.Settings.Int("epochs")*len(labelled))) / (1 - weakShare)
	}
	c.add(weak, int(math.Round(weakShare*total-weakTaken)))
	c.add(labelled, int(math.Round(total))-len(c.shown))
	if len(c.shown) == 0 {
		return nil, errors.New("setting passes leaves no post to learn from")
	}
	return c.lessons(job.Settings.Float("lower-case")), nil
}

func (c *course) lessons(lowerCaseShare float64) []lesson {
	slices.SortStableFunc(c.shown, func(a, b showing) int { return cmp.Compare(a.time, b.time) })
	examples := make([]recipe.Example, len(c.shown))
	for i, s := range c.shown {
		examples[i] = *s.example
	}
	lessons := make([]lesson, len(examples))
	for i, example := range leaks.Repair(examples) {
		l := &lessons[i]
		if l.text = transformer.Text(example.Doc); c.random.Float64() < lowerCaseShare {
			l.text = strings.ToLower(l.text)
		}
		if example.Taught {
			l.label = float32(model.Sigmoid(float64(example.Teacher)))
		} else if example.Sarcastic {
			l.label = 1
		}
	}
	return lessons
}

func parsePasses(list string) (map[string]float64, error) {
	passes := map[string]float64{}
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		origin, number, _ := strings.Cut(item, ":")
		times, err := strconv.ParseFloat(number, 64)
		if err != nil || !(times >= 0 && times <= 100) {
			return nil, fmt.Errorf("setting passes takes source:times, with times from 0 to 100, not %q", item)
		}
		passes[origin] = times
	}
	return passes, nil
}
