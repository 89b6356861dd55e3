package files

import (
	"bytes"
	"errors"
	"fmt"
)

const maxColumns = 16_384 // as in Excel

var (
	errOpenQuote = errors.New("a quote is never closed")
	errColumns   = fmt.Errorf("the row has more than the limit of %d cells", maxColumns)
)

// rowParser splits the rows of a table. Unlike encoding/csv it keeps a stray
// quote from swallowing the rows after it, and bounds a row's size.
type rowParser struct {
	separator byte // '\n' for a table of one column
	quotesAll bool
	strays    bool // the rest of this line closes no quote
	cells     [][]byte
	unquoted  []byte
}

// parse reads the row at the start of data into cells, and returns its length:
// 0 if more data is needed. final says that none will come.
func (p *rowParser) parse(data []byte, final bool) (int, error) {
	lineEnd := bytes.IndexByte(data, '\n')
	if lineEnd < 0 {
		if lineEnd = len(data); !final {
			return 0, nil
		}
	}
	p.cells, p.unquoted, p.strays = p.cells[:0], p.unquoted[:0], false
	for at := 0; ; at++ {
		if len(p.cells) == maxColumns {
			return min(lineEnd+1, len(data)), errColumns
		}
		start := at
		for at < lineEnd && data[at] == ' ' {
			at++
		}
		end := -1
		if at < lineEnd && data[at] == '"' {
			var err error
			if end, err = p.quotedCell(data, at, lineEnd, final); err != nil {
				return min(lineEnd+1, len(data)), err
			} else if end == 0 {
				return 0, nil
			}
		}
		if end > lineEnd {
			if lineEnd = end + bytes.IndexByte(data[end:], '\n'); lineEnd < end {
				if lineEnd = len(data); !final {
					return 0, nil
				}
			}
		} else if end < 0 {
			if end = start + bytes.IndexByte(data[start:lineEnd], p.separator); end >= start {
				p.cells = append(p.cells, data[start:end])
			} else {
				end, p.cells = lineEnd, append(p.cells, bytes.TrimRight(data[start:lineEnd], "\r"))
			}
		}
		if at = end; at == lineEnd {
			return min(lineEnd+1, len(data)), nil
		}
	}
}

// quotedCell adds the cell whose quote opens at open, and returns where its
// separator or line end stands: 0 if more data is needed, and -1 if the quote
// is only the first character of a cell.
func (p *rowParser) quotedCell(data []byte, open, lineEnd int, final bool) (int, error) {
	quote := closingQuote(data, open+1)
	end, ends := p.cellEnd(data, quote+1)
	if end == len(data) && !final {
		return 0, nil
	}
	// Few writers of tab-separated text quote, and few texts hold a tab.
	if quote < len(data) && ends && (p.separator != '\t' || quote < lineEnd || bytes.IndexByte(data[open:quote], '\t') < 0 || p.quotesAll) {
		p.addUnquoted(data[open+1 : quote])
		return end, nil
	}
	if p.separator == '\t' {
		return -1, nil
	}
	if quote >= lineEnd {
		return 0, errOpenQuote
	}
	for ; quote < lineEnd && !p.strays; quote++ { // quotes within that were not doubled
		if data[quote] != '"' {
			continue
		}
		if end, ends := p.cellEnd(data, quote+1); ends {
			p.addUnquoted(bytes.ReplaceAll(data[open+1:quote], []byte(`\"`), []byte(`"`)))
			return end, nil
		}
	}
	p.strays = true
	return -1, nil
}

// closingQuote returns the first quote from i on that is not doubled, or len(data).
func closingQuote(data []byte, i int) int {
	for {
		next := bytes.IndexByte(data[i:], '"')
		if next < 0 {
			return len(data)
		}
		if i += next; i+1 == len(data) || data[i+1] != '"' {
			return i
		}
		i += 2
	}
}

// cellEnd looks past spaces for a separator, a line end or the end of data.
func (p *rowParser) cellEnd(data []byte, i int) (int, bool) {
	for ; i < len(data); i++ {
		if c := data[i]; c != ' ' && c != '\r' {
			return i, c == p.separator || c == '\n'
		}
	}
	return len(data), true
}

func (p *rowParser) addUnquoted(content []byte) {
	if bytes.IndexByte(content, '"') >= 0 || bytes.IndexByte(content, '\r') >= 0 {
		start := len(p.unquoted)
		for i := 0; i < len(content); i++ {
			if i+1 < len(content) && (content[i] == '"' && content[i+1] == '"' || content[i] == '\r' && content[i+1] == '\n') {
				i++
			}
			p.unquoted = append(p.unquoted, content[i])
		}
		content = p.unquoted[start:]
	}
	p.cells = append(p.cells, content)
}
