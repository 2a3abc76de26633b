package config_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/reporters"
	"github.com/lockcheck/lockcheck/rules"
)

const schemaFile = "../../../../docs/lockcheck.schema.json"

func newRegistry(t testing.TB) *engine.Registry {
	registry, err := engine.NewRegistry(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

func TestSchemaIsCurrent(t *testing.T) {
	var schema bytes.Buffer
	if err := reporters.WriteJSON(&schema, config.NewSchema(newRegistry(t))); err != nil {
		t.Fatal(err)
	}
	ruletest.Golden(t, schemaFile, schema.String())
}

func read(text string, registry *engine.Registry) (*config.Config, error) {
	return config.Read(registry, config.InRoot(ruletest.Files{config.Name: text, "base.yaml": ""}.Snapshot().File))
}

// JSON is YAML too, so the schema and the reader can be given the same text.
var samples = map[string]bool{
	`{}`: true,
	`{"version": 1, "preset": "strict", "fail-on": "warning", "exclude": ["a/**"], "include": null}`:   true,
	`{"enable": ["LCK012", "image"], "disable": ["exact-pin"], "severity": {"lock": "warning"}}`:       true,
	`{"settings": {"trusted-source": {"hosts": ["a.example"]}, "IMG001": {"require-tag": true}}}`:      true,
	`{"settings": {"trusted-source": {"hosts": {"npm": ["a.example"], "default": null}}}}`:             true,
	`{"ignore": [{"rule": "hash-present", "path": "a/**", "subject": "alder*", "reason": "because"}]}`: true,
	`{"ignore": [{"rule": "image", "reason": "because", "until": "2031-05-04"}]}`:                      true,
	`{"extends": "base.yaml"}`:                        true,
	`{"extends": ["./base.yaml"], "overrides": null}`: true,
	`{"overrides": [{"paths": ["a"], "enable": ["LCK012"], "severity": {"lock": "warning"}}]}`: true,

	`{"extends": [1]}`:                                                     false,
	`{"extends": {"a": "base.yaml"}}`:                                      false,
	`{"overrides": [{"disable": ["lock"]}]}`:                               false,
	`{"overrides": [{"paths": [], "disable": ["lock"]}]}`:                  false,
	`{"overrides": [{"paths": ["a"], "preset": "none"}]}`:                  false,
	`{"ignore": [{"rule": "image", "reason": "because", "until": "May"}]}`: false,
	`{"ignore": [{"rule": "image", "reason": "because", "until": ""}]}`:    false,

	`{"version": 2}`:                                      false,
	`{"presets": "strict"}`:                               false,
	`{"preset": "all"}`:                                   false,
	`{"exclude": "a"}`:                                    false,
	`{"enable": ["no-such-rule"]}`:                        false,
	`{"severity": {"lock": "unknown"}}`:                   false,
	`{"settings": {"trusted-source": {"host": []}}}`:      false,
	`{"settings": {"LCK007": {"hosts": {"node": []}}}}`:   false,
	`{"settings": {"LCK007": {"hosts": {"npm": "a"}}}}`:   false,
	`{"settings": {"IMG001": {"require-tag": "surely"}}}`: false,
	`{"ignore": [{"rule": "hash-present"}]}`:              false,
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range samples {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		_, readErr := read(text, newRegistry(t))
		if schemaErr := schema.Validate(value); (readErr == nil) != valid || (schemaErr == nil) != valid {
			t.Errorf("%s\nthe reader says %v\nthe schema says %v", text, readErr, schemaErr)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range samples {
		f.Add(text)
	}
	registry := newRegistry(f)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := read(text, registry); err != nil && !strings.HasPrefix(err.Error(), config.Name+":") {
			t.Errorf("the error has no place: %v", err)
		}
	})
}
