package files

import "strings"

// A spreadsheet runs a cell that starts with one of these as a formula.
const formulaStarts = "=+-@\t\r"

// TextCell returns a CSV cell that a spreadsheet keeps as text: one that would
// start a formula gets a leading apostrophe. The table reader removes it.
func TextCell(text string) string {
	if needsGuard(text) || guardsNumber(text) {
		return "'" + text
	}
	return text
}

// IDCell is TextCell for ids. It also guards digits that a spreadsheet would
// round, show with an exponent or strip of their leading zeros.
func IDCell(id string) string {
	if fragileNumber(id) {
		return "'" + id
	}
	return TextCell(id)
}

// Apostrophes already there are looked past, so that the guard can be undone.
func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.IndexByte(formulaStarts, text[0]) >= 0
}

func guardsNumber(text string) bool {
	return strings.HasPrefix(text, "'") && fragileNumber(strings.TrimLeft(text, "'"))
}

func fragileNumber(id string) bool {
	const exponentFrom = 12
	return (len(id) >= exponentFrom || len(id) > 1 && id[0] == '0') && strings.Trim(id, "0123456789") == ""
}

// unguarded undoes TextCell and IDCell, and the ="123" with which other tools guard an id.
func unguarded(cell []byte) []byte {
	switch {
	case len(cell) < 2:
	case cell[0] == '\'' && (needsGuard(string(cell)) || guardsNumber(string(cell))):
		return cell[1:]
	case len(cell) > 3 && cell[0] == '=' && cell[1] == '"' && cell[len(cell)-1] == '"' && isNumber(string(cell[2:len(cell)-1])):
		return cell[2 : len(cell)-1]
	}
	return cell
}
