package pipeline

import (
	"maps"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// maxRows is more runs than these systems let one matrix have.
const maxRows = 256

// A Row gives a value to each variable of a matrix.
type Row map[string]*tree.Node

// RowOf returns the row that a mapping spells out.
func RowOf(mapping *tree.Node) Row {
	row := Row{}
	for _, member := range mapping.Members() {
		row[member.Key().Value] = member
	}
	return row
}

// Matches reports whether the row has all the values of a mapping.
func (row Row) Matches(mapping *tree.Node) bool {
	for _, member := range mapping.Members() {
		if row[member.Key().Value].Value() != member.Value() {
			return false
		}
	}
	return len(mapping.Members()) > 0
}

// Rows returns each combination of the values of some axes, which are named by their keys. With no axes there is one.
func (r *Reader) Rows(axes []*tree.Node) []Row {
	rows := []Row{{}}
	for _, axis := range axes {
		values := axis.OneOrMany()
		if len(rows)*len(values) > maxRows {
			r.Doubt(axis.Span(), "the matrix has more than the limit of %d runs, so not all of them are checked", maxRows)
			values = values[:maxRows/len(rows)]
		}
		if len(values) == 0 || !r.Spend(axis.Span(), len(rows)*len(values)*len(rows[0])) {
			continue
		}
		var longer []Row
		for _, row := range rows {
			for _, value := range values {
				next := maps.Clone(row)
				next[axis.Key().Value] = value
				longer = append(longer, next)
			}
		}
		rows = longer
	}
	return rows
}
