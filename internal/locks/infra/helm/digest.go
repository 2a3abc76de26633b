package helm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A record is a dependency as Helm hashes it: these fields, in this order.
type record struct {
	Name         string            `json:"name"`
	Version      string            `json:"version,omitempty"`
	Repository   string            `json:"repository"`
	Condition    string            `json:"condition,omitempty"`
	Tags         []string          `json:"tags,omitempty"`
	Enabled      bool              `json:"enabled,omitempty"`
	ImportValues []json.RawMessage `json:"import-values,omitempty"`
	Alias        string            `json:"alias,omitempty"`
}

func recordOf(node *tree.Node) record {
	r := record{
		Name: asString(node.Get("name")), Version: asString(node.Get("version")), Repository: node.Get("repository").Value(),
		Condition: node.Get("condition").Value(), Tags: node.Get("tags").Values(), Alias: node.Get("alias").Value(),
		Enabled: slices.Contains([]string{"true", "yes", "y", "on"}, strings.ToLower(node.Get("enabled").Value())), // as YAML 1.1 has it
	}
	for _, item := range node.Get("import-values").Items() {
		pair := map[string]string{}
		for _, member := range item.Members() {
			pair[member.Key().Value] = member.Value()
		}
		if item.Kind() == tree.Map {
			r.ImportValues = append(r.ImportValues, marshal(pair))
		} else {
			r.ImportValues = append(r.ImportValues, marshal(item.Value()))
		}
	}
	return r
}

// asString follows Helm, which reads a bare 1.10 as a number, and so as "1.1".
func asString(node *tree.Node) string {
	if number, err := strconv.ParseFloat(node.Value(), 64); err == nil && node.Kind() == tree.Number && strings.Contains(node.Value(), ".") {
		return strconv.FormatFloat(number, 'g', -1, 32)
	}
	return node.Value()
}

func marshal[T any](value T) []byte {
	data, _ := json.Marshal(value) // it holds only strings and booleans
	return data
}

func sum(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

func (l *list) records() []record {
	if l.dependencies == nil {
		return nil
	}
	records := make([]record, len(l.dependencies))
	for i, d := range l.dependencies {
		records[i] = d.hashed
	}
	return records
}

// digestOf returns the digest that a lock should have. It covers the two lists, and no chart's content.
func digestOf(asked, locked *list) string {
	wanted := asked.records()
	for i, d := range asked.dependencies {
		if d.aliased() && i < len(locked.dependencies) { // Helm puts in the address first
			wanted[i].Repository = locked.dependencies[i].repository.Value
		}
	}
	if helm2 := sum(marshal(map[string][]record{"dependencies": wanted})); helm2 == locked.digest.Value && locked.file.Name() == oldLockName {
		return helm2
	}
	return sum(marshal([2][]record{wanted, locked.records()}))
}
