// Package notebook reads Jupyter notebooks, and edits the source hashes that tie a cell's outputs
// to the code that made them.
package notebook

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// markerKey is the member of a cell's metadata that holds the hash of its source.
const markerKey = "source_hash"

// Parser reads a notebook. It checks the structure of outputs, and does not decode their payloads.
var Parser = &engine.Parser[*Notebook]{Limit: engine.MaxLimit, Parse: parse}

// A Notebook is what matters of a notebook for its freshness.
type Notebook struct {
	File *engine.File
	// Cells leaves out any cell that is too damaged to say whether it needs a marker.
	Cells []Cell
	// Faults are where it is not valid nbformat 4.
	Faults []Fault

	marked bool // a cell has a marker, even one that Cells leaves out
}

// Unhashable returns a fault for each cell that needs a marker and cannot have one. Such a notebook
// can be cleared, but not stamped.
func (nb *Notebook) Unhashable() []Fault {
	var faults []Fault
	for _, cell := range nb.Cells {
		if cell.lossy.File != nil {
			faults = append(faults, Fault{
				Span: cell.lossy, Subject: cell.Subject(), Help: "remove that character from the cell",
				Message: "the source of " + cell.String() + " has no hash: it holds half of a surrogate pair, or bytes that are not UTF-8",
			})
		}
	}
	return faults
}

// A Fault is one departure from nbformat.
type Fault struct {
	Span engine.Span
	// Subject is the cell's, or "notebook".
	Subject       string
	Message, Help string
}

// A Cell is one cell and its marker.
type Cell struct {
	// Index counts all cells, from 0. ID is empty before nbformat 4.5.
	Index int
	ID    string
	Type  string
	// Metadata is the key of the object in which the marker belongs.
	Metadata engine.Span
	// Marker is the marker's value, of whatever type. It is zero if there is none.
	Marker model.Text
	// Executed says that it is a code cell with outputs, which is the only kind that needs a marker.
	Executed bool
	// Hash is the marker that an executed cell should have. It is empty if the source has no UTF-8 form.
	Hash string
	// Failed says that it shows an error, or that papermill did not get through it.
	Failed bool

	quoted bool // the marker is a string
	slot   slot
	lossy  engine.Span // the part of the source that keeps it from having a hash
}

// String names the cell for a message.
func (c *Cell) String() string { return cellName(c.Index, c.ID) }

// Subject names the cell in a way that survives an inserted cell, if the notebook has ids.
func (c *Cell) Subject() string { return cellSubject(c.Index, c.ID) }

func cellName(index int, id string) string {
	if id == "" {
		return cellSubject(index, id)
	}
	return fmt.Sprintf("cell %s (cells[%d])", id, index)
}

func cellSubject(index int, id string) string {
	if id == "" {
		return fmt.Sprintf("cells[%d]", index)
	}
	return id
}

// A State is how a cell's marker stands to the cell.
type State int

// The states of a cell.
const (
	Sound     State = iota // it has the right marker, or rightly none
	Missing                // it has outputs and no marker
	Malformed              // its marker is not 64 lower-case hex digits
	Stale                  // its marker is the hash of another source
	Orphan                 // it has a marker and no outputs
)

// State judges the cell's marker.
func (c *Cell) State() State {
	switch marker := c.Marker.Value; {
	case !c.Executed && c.Marked():
		return Orphan
	case !c.Executed, c.Hash == "":
		return Sound
	case !c.Marked():
		return Missing
	case !c.quoted || len(marker) != 2*sha256.Size || strings.Trim(marker, "0123456789abcdef") != "":
		return Malformed
	case marker != c.Hash:
		return Stale
	}
	return Sound
}

// Marked reports whether the cell has a marker, right or wrong.
func (c *Cell) Marked() bool { return c.Marker.Span.File != nil }

// isPayload picks the members whose content does not matter. An output's own members have depth 5.
func isPayload(key string, depth int) bool {
	return depth > 5 || depth == 5 && key != "output_type" && key != "execution_count" && key != "data" || depth == 2 && key == "widgets"
}

func parse(r *engine.Reading) (*Notebook, error) {
	root, err := tree.JSONSkipping(r, isPayload)
	if err != nil {
		return nil, err
	}
	nb := &Notebook{File: r.File, Faults: validate(root)}
	for i, node := range root.Get("cells").Items() {
		nb.marked = nb.marked || node.Get("metadata", markerKey) != nil
		if cell, ok := readCell(i, node); ok {
			nb.Cells = append(nb.Cells, cell)
		}
	}
	return nb, nil
}

func readCell(index int, node *tree.Node) (cell Cell, ok bool) {
	kind, metadata, outputs := node.Get("cell_type"), node.Get("metadata"), node.Get("outputs")
	code := kind.Value() == "code"
	if kind.Kind() != tree.String || metadata.Kind() != tree.Map || code && (outputs.Kind() != tree.List || !isText(node.Get("source"))) {
		return Cell{}, false
	}
	marker, status := metadata.Get(markerKey), metadata.Get("papermill", "status")
	isError := func(output *tree.Node) bool { return output.Get("output_type").Value() == "error" }
	cell = Cell{
		Index: index, ID: idOf(node), Type: kind.Value(), Metadata: metadata.Key().Span,
		Marker: marker.Text(), quoted: marker.Kind() == tree.String, slot: findSlot(node),
		Executed: code && len(outputs.Items()) > 0,
		Failed: code && (slices.ContainsFunc(outputs.Items(), isError) ||
			slices.Contains([]string{"pending", "running", "failed"}, status.Span().Text())),
	}
	if cell.Executed {
		cell.Hash, cell.lossy = hashSource(node.Get("source"))
	}
	return cell, true
}

// hashSource hashes the source as it is: a list joined with nothing, and no line end changed.
func hashSource(source *tree.Node) (hash string, lossy engine.Span) {
	h := sha256.New()
	for part := range source.All() {
		if part.Lossy() {
			return "", part.Span()
		}
		_, _ = io.WriteString(h, part.Value()) // a hash never fails
	}
	return hex.EncodeToString(h.Sum(nil)), engine.Span{}
}
