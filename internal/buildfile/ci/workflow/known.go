package workflow

import (
	"strings"

	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A knownAction is one whose inputs name shell text that it runs, or images that it pulls.
type knownAction struct {
	// names are OWNER/REPOSITORY, or OWNER for all of them.
	names argv.Set
	// scripts are in the order in which they run.
	scripts, images argv.Set
	// away says that the scripts start on another machine or in a container, where the checkout is not known to be.
	away bool
}

var knownActions = []knownAction{
	{names: "nick-fields/retry nick-invision/retry", scripts: "command on_retry_command new_command_on_retry"},
	{names: "wandalen/wretry.action", scripts: "command"},
	{names: "uraimo/run-on-arch-action", scripts: "setup install run", images: "base_image"},
	{names: "vmactions cross-platform-actions/action", scripts: "prepare run"},
	{names: "pguyot/arm-runner-action", scripts: "commands"},
	{names: "reactivecircus/android-emulator-runner", scripts: "pre-emulator-launch-script script"},
	{names: "coactions/setup-xvfb gabrielbb/xvfb-action", scripts: "run"},
	{names: "devcontainers/ci", scripts: "runcmd"},
	{names: "pyo3/maturin-action", scripts: "before-script-linux", images: "container"},
	{names: "appleboy/ssh-action", scripts: "script", away: true},
	{names: "garygrossgarten/github-action-ssh fifsky/ssh-action", scripts: "command", away: true},
	{names: "addnab/docker-run-action maus007/docker-run-action-fork", scripts: "run", images: "image", away: true},
	{names: "tj-actions/docker-run docker/setup-qemu-action", images: "image"},
	{names: "docker/setup-buildx-action", images: "driver-opts"},
	{names: "helm/kind-action", images: "node_image registry_image"},
}

// These are the only reasons for which an address, an image or a command in an input passes in silence.
// Each is a word in the name of the input or of the action.
const (
	// proseInputs hold text for people, or data that is sent.
	proseInputs argv.Set = "body message msg comment title text description summary notes payload content label labels annotations name subject"
	// outputInputs name what the step makes, or a service that it talks to.
	outputInputs argv.Set = "tags outputs cache registry index webhook upload server endpoint api host proxy audience issuer " +
		"project environment homepage link details target wait health against token"
	// outputActions publish, sign, inspect or announce what they are given, and build nothing from it.
	outputActions argv.Set = "publish push upload deploy login auth metadata attest provenance slsa sign sbom scan scout trivy snyk " +
		"dispatch sync notify slack discord telegram comment status cleaner cleanup delete description pages lighthouse link lychee mlc"
)

// action returns OWNER/REPOSITORY and any path of the remote action that a step uses, in lower case.
func (st *Step) action() string {
	name, _, _ := strings.Cut(strings.ToLower(st.Uses.Value), "@")
	_, name = cutServer(name)
	return name
}

// known returns the zero value for an action that is not.
func (st *Step) known() knownAction {
	name := st.action()
	owner, _, _ := strings.Cut(name, "/")
	for _, known := range knownActions {
		if known.names.Has(name) || known.names.Has(owner) {
			return known
		}
	}
	return knownAction{}
}

// hasWord reports whether one of the words of a name, such as upload_url, is in a set.
func hasWord(name string, words argv.Set) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if words.Has(word) {
			return true
		}
	}
	return false
}
