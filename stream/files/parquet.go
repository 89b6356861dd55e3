package files

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

// readParquet turns each row into a JSON object. A place's number is the row's.
func (s *Source) readParquet(in input) (err error) {
	place := firstLine(in.name)
	defer func() {
		if cause := recover(); cause != nil { // the library trusts a file's sizes and indexes
			s.emit(place, nil, false, fmt.Errorf("the Parquet file is damaged: %v", cause))
		}
	}()
	file, err := parquet.OpenFile(in.random, in.size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return fmt.Errorf("the Parquet file is cut off or damaged: %w", err)
	}
	var writer rowWriter
	root := writer.describe(file.Schema(), parquetNode{})
	var object []byte
	for _, group := range file.RowGroups() {
		next := place.Number + group.NumRows()
		err := eachRow(group, func(row parquet.Row) error {
			object = writer.appendRow(object[:0], &root, row)
			s.emit(place, object, false, nil)
			place.Number++
			return in.budget.spend(len(object))
		})
		if s.stopped() {
			break
		}
		if err != nil {
			s.emit(place, nil, false, fmt.Errorf("the rows from here to row %d cannot be read: %w", next-1, err))
		}
		place.Number = next
	}
	return nil
}

func eachRow(group parquet.RowGroup, use func(parquet.Row) error) error {
	reader := group.Rows()
	defer func() { _ = reader.Close() }()
	rows := make([]parquet.Row, 64)
	for {
		n, err := reader.ReadRows(rows)
		for _, row := range rows[:n] {
			if err := use(row); err != nil {
				return err
			}
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case n == 0:
			return io.ErrNoProgress
		}
	}
}

// parquetNode is a field with the levels that mark its values in a row.
type parquetNode struct {
	key                    []byte
	children               []parquetNode
	first, end             int // its leaf columns
	definition, repetition int
	optional, repeated     bool
	wrapper                bool // a level that only spells "list"
	tick                   time.Duration
	text                   bool
}

// rowWriter puts a row's columns together again as JSON, several times as fast
// as through maps and reflection.
type rowWriter struct {
	columns [][]parquet.Value // what is left of the row, for each leaf
}

func (w *rowWriter) describe(node parquet.Node, n parquetNode) parquetNode {
	n.first = len(w.columns)
	logical := node.Type().LogicalType()
	if node.Leaf() {
		w.columns = append(w.columns, nil)
		describeLeaf(&n, logical)
	}
	fields := node.Fields()
	isList := len(fields) == 1 && fields[0].Repeated() && n.key != nil
	n.wrapper = isList || n.wrapper && len(fields) == 1
	for _, field := range fields {
		child := parquetNode{
			key:      append(jsonscan.AppendString(nil, field.Name()), ':'),
			optional: field.Optional(), repeated: field.Repeated(), wrapper: isList && field.Name() == "list",
			definition: n.definition, repetition: n.repetition,
		}
		if !field.Required() {
			child.definition++
		}
		if child.repeated {
			child.repetition++
		}
		n.children = append(n.children, w.describe(field, child))
	}
	n.end = len(w.columns)
	return n
}

func describeLeaf(n *parquetNode, logical *format.LogicalType) {
	if logical == nil {
		return
	}
	switch kind := logical.Value.(type) {
	case *format.StringType:
		n.text = true
	case *format.DateType:
		n.tick = day
	case *format.TimestampType:
		n.tick = kind.Unit.Value.Duration()
	}
}

func (w *rowWriter) appendRow(b []byte, root *parquetNode, row parquet.Row) []byte {
	row.Range(func(column int, values []parquet.Value) bool {
		w.columns[column] = values
		return true
	})
	return w.appendContent(b, root)
}

func (w *rowWriter) appendField(b []byte, n *parquetNode) []byte {
	if n.first == n.end {
		return append(b, "null"...)
	}
	if (n.optional || n.repeated) && w.columns[n.first][0].DefinitionLevel() < n.definition {
		for column := n.first; column < n.end; column++ {
			w.columns[column] = w.columns[column][1:]
		}
		if n.repeated {
			return append(b, "[]"...)
		}
		return append(b, "null"...)
	}
	if !n.repeated {
		return w.appendContent(b, n)
	}
	b = w.appendContent(append(b, '['), n)
	for len(w.columns[n.first]) > 0 && w.columns[n.first][0].RepetitionLevel() >= n.repetition {
		b = w.appendContent(append(b, ','), n)
	}
	return append(b, ']')
}

func (w *rowWriter) appendContent(b []byte, n *parquetNode) []byte {
	switch {
	case n.children == nil && n.first < n.end:
		value := w.columns[n.first][0]
		w.columns[n.first] = w.columns[n.first][1:]
		return appendLeaf(b, n, value)
	case n.wrapper:
		return w.appendField(b, &n.children[0])
	}
	b = append(b, '{')
	for i := range n.children {
		if i > 0 {
			b = append(b, ',')
		}
		b = w.appendField(append(b, n.children[i].key...), &n.children[i])
	}
	return append(b, '}')
}

const (
	day            = 24 * time.Hour
	julianUnixZero = 2_440_588
)

func appendLeaf(b []byte, n *parquetNode, value parquet.Value) []byte {
	appendTime := func(t time.Time) []byte { return append(t.UTC().AppendFormat(append(b, '"'), time.RFC3339Nano), '"') }
	number, fraction := value.Int64(), 0.0
	switch value.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(b, value.Boolean())
	case parquet.Int32:
		number = int64(value.Int32())
		fallthrough
	case parquet.Int64:
		switch {
		case n.tick == day:
			return appendTime(time.Unix(number*int64(day/time.Second), 0))
		case n.tick != 0:
			perSecond := int64(time.Second / n.tick)
			return appendTime(time.Unix(number/perSecond, number%perSecond*int64(n.tick)))
		}
		return strconv.AppendInt(b, number, 10)
	case parquet.Int96: // Spark's timestamp
		parts := value.Int96()
		return appendTime(time.Unix((int64(parts[2])-julianUnixZero)*int64(day/time.Second), int64(parts[1])<<32|int64(parts[0])))
	case parquet.Float:
		fraction = float64(value.Float())
	case parquet.Double:
		fraction = value.Double()
	case parquet.ByteArray, parquet.FixedLenByteArray:
		if n.text || utf8.Valid(value.ByteArray()) {
			return jsonscan.AppendBytes(b, value.ByteArray())
		}
		fallthrough
	default:
		return append(b, "null"...)
	}
	if math.IsNaN(fraction) || math.IsInf(fraction, 0) {
		return append(b, "null"...)
	}
	if math.Abs(fraction) < 1<<53 {
		return strconv.AppendFloat(b, fraction, 'f', -1, 64)
	}
	return strconv.AppendFloat(b, fraction, 'e', -1, 64) // shows that an id has lost digits
}
