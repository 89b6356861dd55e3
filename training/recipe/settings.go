package recipe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Setting returns the setting of this name, or an error that lists the others.
func (r Recipe) Setting(name string) (Setting, error) {
	names := make([]string, len(r.Settings))
	for i, setting := range r.Settings {
		if setting.Name == name {
			return setting, nil
		}
		names[i] = setting.Name
	}
	if len(names) == 0 {
		return Setting{}, fmt.Errorf("recipe %s has no setting %q, nor any other", r.Name, name)
	}
	return Setting{}, fmt.Errorf("recipe %s has no setting %q; it has %s", r.Name, name, strings.Join(names, ", "))
}

// Parse checks assignments of the form name=value, and returns those values alone.
func (r Recipe) Parse(assignments ...string) (Values, error) {
	values := Values{}
	for _, assignment := range assignments {
		setting, text, err := r.Cut(assignment)
		if err != nil {
			return nil, err
		}
		if values[setting.Name], err = setting.Parse(text); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Cut splits name=text into the setting and its text.
func (r Recipe) Cut(assignment string) (Setting, string, error) {
	name, text, ok := strings.Cut(assignment, "=")
	if !ok {
		return Setting{}, "", fmt.Errorf("%q is not of the form name=value", assignment)
	}
	setting, err := r.Setting(strings.TrimSpace(name))
	return setting, strings.TrimSpace(text), err
}

// Parse returns text as a value of the setting's type.
func (s Setting) Parse(text string) (any, error) {
	var value any
	var ok bool
	switch s.Default.(type) {
	case int:
		number, err := strconv.Atoi(text)
		value, ok = number, err == nil && s.inBounds(float64(number))
	case float64:
		number, err := strconv.ParseFloat(text, 64)
		value, ok = number, err == nil && s.inBounds(number)
	case bool:
		yes, err := strconv.ParseBool(text)
		value, ok = yes, err == nil
	case string:
		value, ok = text, len(s.Choices) == 0 || slices.Contains(s.Choices, text)
	}
	if !ok {
		return nil, fmt.Errorf("setting %s takes %s, not %q", s.Name, s.Allowed(), text)
	}
	return value, nil
}

func (s Setting) inBounds(number float64) bool { return number >= s.Min && number <= s.Max }

// Allowed says in words what the setting takes.
func (s Setting) Allowed() string {
	switch s.Default.(type) {
	case int:
		return fmt.Sprintf("a whole number from %.0f to %.0f", s.Min, s.Max)
	case float64:
		return fmt.Sprintf("a number from %g to %g", s.Min, s.Max)
	case bool:
		return "true or false"
	}
	if len(s.Choices) > 0 {
		return "one of " + strings.Join(s.Choices, ", ")
	}
	return "text"
}

// Strings returns the values as Parse reads them.
func (v Values) Strings() map[string]string {
	texts := make(map[string]string, len(v))
	for name, value := range v {
		texts[name] = fmt.Sprint(value)
	}
	return texts
}
