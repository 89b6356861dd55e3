package training

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/training/recipe"
)

// Space is the settings that a search varies.
type Space []axis

// axis is one setting's values or, with isRange, its two ends.
type axis struct {
	name    string
	values  []any
	isRange bool
}

// NewSpace reads axes of the form name=a,b,c or name=low..high. Without any it
// takes the recipe's own grid, less the settings that are fixed.
func NewSpace(r recipe.Recipe, axes []string, fixed recipe.Values) (Space, error) {
	var space Space
	add := func(setting recipe.Setting, texts []string, isRange bool) error {
		next := axis{name: setting.Name, isRange: isRange}
		for _, text := range texts {
			value, err := setting.Parse(strings.TrimSpace(text))
			if err != nil {
				return err
			}
			next.values = append(next.values, value)
		}
		space = append(space, next)
		return nil
	}
	for _, text := range axes {
		setting, values, err := r.Cut(text)
		if err != nil {
			return nil, err
		}
		if fixed[setting.Name] != nil || slices.ContainsFunc(space, func(a axis) bool { return a.name == setting.Name }) {
			return nil, fmt.Errorf("setting %s is given twice", setting.Name)
		}
		texts := strings.Split(values, ",")
		low, high, isRange := strings.Cut(values, "..")
		if _, isNumber := asFloat(setting.Default); isRange && isNumber {
			texts = []string{low, high}
		} else {
			isRange = false
		}
		if err := add(setting, texts, isRange); err != nil {
			return nil, err
		}
	}
	for _, setting := range r.Settings {
		if len(axes) == 0 && len(setting.Grid) > 0 && fixed[setting.Name] == nil {
			if err := add(setting, setting.Grid, false); err != nil {
				return nil, err
			}
		}
	}
	if len(space) == 0 {
		return nil, fmt.Errorf("recipe %s has no grid of its own left to search: name the values to try", r.Name)
	}
	return space, nil
}

func asFloat(value any) (float64, bool) {
	if whole, ok := value.(int); ok {
		return float64(whole), true
	}
	number, ok := value.(float64)
	return number, ok
}

// MaxTrials is the most candidates that a search takes.
const MaxTrials = 10_000

// Grid returns every combination.
func (s Space) Grid() ([]recipe.Values, error) {
	candidates := []recipe.Values{{}}
	for _, a := range s {
		if a.isRange {
			return nil, errors.New("a grid search takes lists of values; a range such as that of " + a.name + " needs a random search")
		}
		if len(candidates)*len(a.values) > MaxTrials {
			return nil, fmt.Errorf("the grid has over %d combinations: use a random search", MaxTrials)
		}
		var longer []recipe.Values
		for _, candidate := range candidates {
			for _, value := range a.values {
				next := maps.Clone(candidate)
				next[a.name] = value
				longer = append(longer, next)
			}
		}
		candidates = longer
	}
	return candidates, nil
}

// Random returns different combinations: trials of them, or fewer from a small space.
func (s Space) Random(trials int, seed uint64) []recipe.Values {
	const attemptsPerTrial = 50
	random := rand.New(rand.NewPCG(seed, 0x5ea7c4))
	var candidates []recipe.Values
	seen := map[string]bool{}
	for attempt := 0; len(candidates) < trials && attempt < attemptsPerTrial*trials; attempt++ {
		candidate := recipe.Values{}
		for _, a := range s {
			candidate[a.name] = a.draw(random)
		}
		if key := fmt.Sprint(candidate); !seen[key] {
			seen[key], candidates = true, append(candidates, candidate)
		}
	}
	return candidates
}

// draw takes a range of positive numbers on a log scale, as suits rates and sizes.
func (a axis) draw(random *rand.Rand) any {
	if !a.isRange {
		return a.values[random.IntN(len(a.values))]
	}
	from, _ := asFloat(a.values[0])
	to, _ := asFloat(a.values[1])
	low, high := min(from, to), max(from, to)
	value := low + random.Float64()*(high-low)
	if low > 0 {
		value = min(low*math.Pow(high/low, random.Float64()), high)
	}
	if _, whole := a.values[0].(int); whole {
		return int(math.Round(value))
	}
	return value
}
