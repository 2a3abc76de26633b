package config

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/lockcheck/lockcheck/engine"
)

// A Schema is the part of JSON Schema, draft 7, that describes the configuration.
type Schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Description string             `json:"description,omitempty"`
	Types       []string           `json:"type,omitempty"`
	Const       int                `json:"const,omitempty"`
	Enum        []json.RawMessage  `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	// Keys describes the names of an object's members, and Values what they hold.
	Keys        *Schema            `json:"propertyNames,omitempty"`
	Values      *Schema            `json:"additionalProperties,omitempty"`
	Not         *Schema            `json:"not,omitempty"`
	Definitions map[string]*Schema `json:"definitions,omitempty"`
}

// NewSchema describes the configuration for a set of rules, so that editors can complete it.
func NewSchema(registry *engine.Registry) *Schema {
	names := slices.Clone(registry.Categories())
	for _, rule := range registry.Rules() {
		names = append(append(names, rule.Name, rule.Code), rule.Aliases...)
	}
	rule := &Schema{Ref: "#/definitions/rule"}
	ignore := object("", map[string]*Schema{
		"rule":    rule,
		"path":    text("A glob for the files in which it holds."),
		"subject": text("The package, image or action, in which * stands for any text."),
		"reason":  text("Why the finding is accepted."),
		"until":   {Description: "The last day on which it holds, in UTC.", Types: []string{"string", "null"}, Pattern: `^\d{4}-\d{2}-\d{2}$`},
	})
	ignore.Required = []string{"rule", "reason"}
	enable, disable := list("Rules and categories to run as well.", rule), list("Rules and categories not to run.", rule)
	severity := &Schema{
		Description: "Another severity for a rule or category.", Types: []string{"object", "null"},
		Keys: rule, Values: &Schema{Enum: words("error", "warning")},
	}
	override := object("", map[string]*Schema{
		"paths":  {Description: "Globs for the files in which it holds.", Types: []string{"array"}, Items: text(""), MinItems: 1},
		"enable": enable, "disable": disable, "severity": severity,
	})
	override.Required = []string{"paths"}
	extends := list("Files inside the root that lie beneath this one, by their paths from its directory.", text(""))
	extends.Types = append(extends.Types, "string")

	schema := object("The configuration of lockcheck, "+Name+".", map[string]*Schema{
		"version":   {Description: "The version of this format.", Const: 1},
		"preset":    {Description: "The set of rules to start from.", Enum: words(Presets...)},
		"fail-on":   {Description: "The lowest severity that makes the exit code 1.", Enum: words(FailLevels...)},
		"exclude":   list("Globs for files that are neither discovered nor reported.", text("")),
		"include":   list("Globs for files to check although their directory is passed over.", text("")),
		"extends":   extends,
		"enable":    enable,
		"disable":   disable,
		"severity":  severity,
		"overrides": list("Other rules and severities for some paths. A later entry wins.", override),
		"settings":  settingsSchema(registry),
		"ignore":    list("Findings to silence, each with its reason.", ignore),
	})
	schema.Dialect = "http://json-schema.org/draft-07/schema#"
	schema.Definitions = map[string]*Schema{"rule": {Description: "A rule's name, code or alias, or a category.", Enum: words(names...)}}
	return schema
}

func settingsSchema(registry *engine.Registry) *Schema {
	owners := map[string]*Schema{}
	for _, setting := range registry.Settings() {
		if owners[setting.Owner] == nil {
			owners[setting.Owner] = object("", map[string]*Schema{})
		}
		if rule := registry.Rule(setting.Owner); rule != nil {
			owners[rule.Code] = owners[setting.Owner]
		}
		value := &Schema{Description: setting.Doc}
		switch setting.Kind {
		case engine.BoolSetting:
			value.Types = []string{"boolean"}
		case engine.WordSetting, engine.PathSetting:
			value.Types, value.Enum = []string{"string", "integer"}, words(setting.Choices...)
		case engine.WordsSetting, engine.GlobsSetting:
			value = list(setting.Doc, &Schema{Types: []string{"string"}, Enum: words(setting.Choices...)})
			if setting.Groups != nil {
				value.Types, value.Keys, value.Values = append(value.Types, "object"), &Schema{Enum: words(setting.Groups...)}, list("", value.Items)
			}
		}
		owners[setting.Owner].Properties[setting.Key] = value
	}
	return object("The settings of rules and categories.", owners)
}

// words allows a word such as 3 with quotes and without.
func words(choices ...string) []json.RawMessage {
	var values []json.RawMessage
	for _, choice := range choices {
		values = append(values, json.RawMessage(strconv.Quote(choice)))
		if _, err := strconv.Atoi(choice); err == nil {
			values = append(values, json.RawMessage(choice))
		}
	}
	return values
}

func text(doc string) *Schema { return &Schema{Description: doc, Types: []string{"string"}} }

// list and object allow null, which is what commenting out their content leaves.
func list(doc string, item *Schema) *Schema {
	return &Schema{Description: doc, Types: []string{"array", "null"}, Items: item}
}

func object(doc string, properties map[string]*Schema) *Schema {
	nothing := &Schema{Not: &Schema{}}
	return &Schema{Description: doc, Types: []string{"object", "null"}, Properties: properties, Values: nothing}
}
