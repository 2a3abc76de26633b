package js

// These names stand, in a job's environment, for the user's .npmrc that setup-node writes. No real variable has a space.
const (
	ActionRegistry      = "setup-node registry"
	ActionScopeRegistry = "setup-node scope registry"
)
