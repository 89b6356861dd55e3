package language

// hinted reads a payload's code, such as "ta", "pt-BR" or "en_GB". ok is false
// for a code that names no language.
func hinted(code string) (language Language, ok bool) {
	var lower [3]byte
	length := 0
	for ; length < len(code) && code[length] != '-' && code[length] != '_'; length++ {
		letter := code[length] | 0x20
		if length == len(lower) || letter < 'a' || letter > 'z' {
			return English, false
		}
		lower[length] = letter
	}
	switch string(lower[:length]) {
	case "en", "eng":
		return English, true
	case "ta", "tam":
		return Tamil, true
	case "ml", "mal":
		return Malayalam, true
	case "und", "zxx", "mul", "mis", "art", "xx", "nan":
		return English, false
	}
	// Twitter gives private-use codes, such as "qme", to posts without words.
	if length < 2 || length == 3 && lower[0] == 'q' && lower[1] <= 't' {
		return English, false
	}
	return Other, true
}
