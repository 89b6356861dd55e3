package payload

import (
	"fmt"
	"strings"
	"unicode"
)

// ParseLabel reads a label as data sets spell it. An empty one, or a record's
// "unscored", leaves the post without a label.
func ParseLabel(label string) (sarcastic, labelled bool, err error) {
	spelling := strings.ToLower(strings.TrimSpace(label))
	if !strings.ContainsAny(spelling, "01") { // -1 is not 1
		spelling = strings.Map(dropSeparator, spelling)
	}
	switch spelling {
	case "", "unscored":
		return false, false, nil
	case "1", "1.0", "1.00", "1,0", "1,00", "+1", "true", "t", "yes", "y",
		"sarcastic", "sarcasm", "sarc", "ironic", "irony":
		return true, true, nil
	case "0", "0.0", "0.00", "0,0", "0,00", "false", "f", "no", "n",
		"notsarcastic", "nonsarcastic", "notsarcasm", "nonsarcasm", "nosarcasm", "notsarc", "nonsarc",
		"notironic", "nonironic", "notirony", "nonirony", "sincere", "literal", "regular", "normal":
		return false, true, nil
	}
	return false, false, fmt.Errorf("unknown label %.40q: write 1 or sarcastic, 0 or not_sarcastic, or name another field with --label-field", label)
}

func dropSeparator(r rune) rune {
	if r == '_' || r == '-' || unicode.IsSpace(r) {
		return -1
	}
	return r
}
