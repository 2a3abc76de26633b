package envelope

import (
	"slices"

	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A criterion is one requirement of readiness or of a level.
type criterion struct {
	// id is vaibify's own name, where it has one. Those of Levels 1 and 3 name the failure.
	id    string
	level Level
	// title says what must hold.
	title string
	// needs has the files without which the checks say nothing.
	needs []string
	// owns says that the first of them must be readable for the criterion to be met.
	owns   bool
	checks []Check
	// exempt says why the criterion does not apply, or returns "".
	exempt func(Subject) string
	// beyond says who can decide it once the checks find nothing. If it is nil, they do.
	beyond *limit
}

// A limit is what a clone cannot show.
type limit struct{ reason, next string }

var (
	byAuthor  = &limit{"only the author's machine records this", "the author sees it in vaibify"}
	byRerun   = &limit{"only a rerun can show this", "run `lockcheck envelope reproduce`"}
	byVaibify = &limit{"the plan agrees with the project; only vaibify can generate the script to compare", "the author sees it in vaibify"}
	byNetwork = &limit{"only the published copy can show this", "run `lockcheck envelope status --online`"}
	byGit     = &limit{"this copy has no git metadata", "look at a clone, or run `git init` if this is the original"}
	byPaper   = &limit{"lockcheck does not read Overleaf or arXiv", "the author sees it in vaibify"}
)

// theProject stands in needs for the file of the chosen project.
const theProject = ""

func criteria() []criterion {
	return slices.Concat(readiness(), attested(), level1(), level2(), level3())
}

// readiness has what a rerun depends on, in the order in which a failure is named.
func readiness() []criterion {
	return []criterion{
		{
			id: "project-loads", level: Ready, title: "the project loads", owns: true,
			needs: []string{theProject}, checks: []Check{Subject.ProjectLoads},
		},
		{
			id: "image-pinned", level: Ready, title: "the environment pins an image and its architecture", owns: true,
			needs: []string{vaibify.EnvironmentPath}, checks: []Check{Subject.ImagePinned, Subject.ArchitectureRecorded},
		},
		{
			id: "manifest-parses", level: Ready, title: "the manifest exists and parses", owns: true,
			needs: []string{vaibify.ManifestPath}, checks: []Check{Subject.ManifestSound, Subject.manifestPathsSafe},
		},
		{
			id: "manifest-matches", level: Ready, title: "every entry matches its file",
			needs: []string{vaibify.ManifestPath}, checks: []Check{Subject.manifestMatches},
		},
		{
			id: "manifest-complete", level: Ready, title: "the manifest holds the required set",
			needs: []string{theProject, vaibify.ManifestPath}, checks: []Check{Subject.ManifestComplete},
		},
		{
			id: "deposit-covers-pin", level: Ready, title: "a deposit record, if any, covers the pin",
			needs: []string{vaibify.EnvironmentPath}, checks: []Check{Subject.DepositCovers},
			exempt: func(s Subject) string {
				return when(s.absent(vaibify.EnvironmentPath) || s.Environment != nil && s.Environment.Archive == nil, "there is no deposit record")
			},
		},
	}
}

// attested has what lockcheck can see of a project that it published, beyond readiness.
func attested() []criterion {
	return []criterion{
		{
			id: "image-archived", level: Attested, title: "the pinned image is archived",
			needs: []string{vaibify.EnvironmentPath}, checks: []Check{Subject.ImageDeposited},
		},
		{
			id: "attestation-current", level: Attested, title: "the author's rerun of these files and steps passed", owns: true,
			needs:  []string{vaibify.AttestationPath, theProject, vaibify.ManifestPath},
			checks: []Check{Subject.AttestationCurrent, Subject.AttestationConsistent},
		},
	}
}

func level1() []criterion {
	project := []string{theProject}
	return []criterion{
		{id: inRepository, level: Level1, title: "the project lies in a git repository", beyond: byGit},
		{id: "input-data-undeclared", level: Level1, title: "each step declares its inputs", needs: project, checks: []Check{Subject.InputsDeclared}},
		{id: "axis-not-green", level: Level1, title: "each step's tests pass", beyond: byRerun},
		{id: "user-not-approved", level: Level1, title: "the author signed each step off", beyond: byAuthor},
		{id: "attestation-stale", level: Level1, title: "each sign-off still stands", beyond: byAuthor},
		{id: "script-stale", level: Level1, title: "no script changed after it was verified", beyond: byAuthor},
		{id: "upstream-modified", level: Level1, title: "no upstream step changed after that", beyond: byAuthor},
		{id: "dependency-unreconciled", level: Level1, title: "scanned dependencies are declared or dismissed", beyond: byAuthor},
	}
}

func level2() []criterion {
	project := []string{theProject}
	return []criterion{
		{id: mirrorPublic, level: Level2, title: "the GitHub repository is public", needs: project, beyond: byNetwork},
		{id: archivePublic, level: Level2, title: "the Zenodo records are public", needs: project, beyond: byNetwork},
		{id: mirrorMatches, level: Level2, title: "GitHub holds the published files", needs: project, beyond: byNetwork},
		{id: archiveMatches, level: Level2, title: "Zenodo holds the published files", needs: project, beyond: byNetwork},
		{id: "unique-basenames", level: Level2, title: "no two published files share a base name", needs: project, checks: []Check{Subject.BasenamesUnique}},
		{
			id: "ai-declaration-attested", level: Level2, title: "the AI declaration exists and is signed",
			needs: project, checks: []Check{Subject.AIStepPresent}, beyond: byAuthor,
		},
		{id: "ai-models-declared", level: Level2, title: "the AI models are declared", needs: project, checks: []Check{Subject.ModelsDeclared}},
		{
			id: "personal-layer-answered", level: Level2, title: "the personal AI configuration is accounted for",
			needs: project, checks: []Check{Subject.PersonalLayerAnswered},
		},
		{
			id: "image-archive-answered", level: Level2, title: "whether to archive the image is decided",
			needs: []string{theProject, vaibify.EnvironmentPath}, checks: []Check{Subject.ArchiveAnswered},
			exempt: func(s Subject) string {
				return when(s.absent(vaibify.EnvironmentPath) || s.Environment != nil && !s.Environment.ImagePinned(), "no image is pinned")
			},
		},
		{
			id: "overleaf-figures-match", level: Level2, title: "the figures on Overleaf agree", needs: project, beyond: byPaper,
			exempt: func(s Subject) string {
				return when(s.loads() && !s.Project.Remotes.Overleaf, "no Overleaf project is bound")
			},
		},
		{
			id: "arxiv-matches", level: Level2, title: "the arXiv version agrees", needs: project, beyond: byPaper,
			exempt: func(s Subject) string {
				return when(s.loads() && !s.Project.Remotes.Arxiv, "no arXiv paper is recorded")
			},
		},
	}
}

func level3() []criterion {
	project, environment := []string{theProject}, []string{vaibify.EnvironmentPath}
	noBinaries := func(s Subject) string {
		return when(s.loads() && len(s.Project.Binaries) == 0, "no binary is declared")
	}
	return []criterion{
		{id: "host-mode", level: Level3, title: "the project runs in a container", needs: environment, checks: []Check{Subject.containerized}},
		{
			id: "missing-from-manifest", level: Level3, title: "the manifest is complete", needs: []string{theProject, vaibify.ManifestPath},
			checks: []Check{Subject.ManifestSound, Subject.ManifestComplete, Subject.EntriesBelong},
		},
		{
			id: "script-not-pinned", level: Level3, title: "the manifest is true to the files", needs: []string{vaibify.ManifestPath},
			checks: []Check{Subject.manifestPathsSafe, Subject.manifestMatches},
		},
		{id: "dependency-lock-missing", level: Level3, title: "requirements.lock has a hash for each entry", checks: []Check{Subject.LockHashed}},
		{id: "dockerfile-not-pinned", level: Level3, title: "the Dockerfile is pinned", checks: []Check{Subject.DockerfilePinned}},
		{
			id: "environment-snapshot-missing", level: Level3, title: "the image is pinned by content",
			needs: environment, checks: []Check{Subject.ImagePinned},
		},
		{
			id: "reproduce-script-missing", level: Level3, title: "the rerun script and assessor exist and are pinned",
			needs: []string{theProject, vaibify.ManifestPath, vaibify.AssessorPath}, checks: []Check{Subject.ScriptPresent, Subject.TokensResolve},
		},
		{
			id: "reproduce-script-stale", level: Level3, title: "they are what vaibify would generate today",
			needs: []string{theProject, vaibify.AssessorPath}, checks: []Check{Subject.Rerunnable, Subject.PlanAgrees}, beyond: byVaibify,
		},
		{
			id: "determinism-answered", level: Level3, title: "the determinism question is answered",
			needs: project, checks: []Check{Subject.DeterminismAnswered, Subject.ProfileSound},
		},
		{
			id: "nondeterminism-undeclared", level: Level3, title: "no step has unseeded randomness",
			checks: []Check{Subject.randomnessSeeded}, beyond: byAuthor,
		},
		{
			id: "binaries-not-declared-or-waived", level: Level3, title: "standalone binaries are declared or ruled out",
			needs: project, checks: []Check{Subject.BinariesDeclared},
		},
		{
			id: "binary-not-declared", level: Level3, title: "no command names an undeclared binary",
			needs: project, checks: []Check{Subject.UsedBinariesDeclared},
		},
		{
			id: "binary-not-captured", level: Level3, title: "each binary's hash is recorded",
			needs: []string{theProject, vaibify.EnvironmentPath}, checks: []Check{Subject.BinariesCaptured}, exempt: noBinaries,
		},
		{id: "binary-drifted", level: Level3, title: "each binary still has that hash", exempt: noBinaries, beyond: byAuthor},
		{
			id: "l3-attestation-stale", level: Level3, title: "the attestation is current", owns: true,
			needs:  []string{vaibify.AttestationPath, theProject, vaibify.ManifestPath},
			checks: []Check{Subject.AttestationCurrent, Subject.AttestationConsistent},
		},
		{
			id: imageArchived, level: Level3, title: "a deposit record covers the pinned image",
			needs: environment, checks: []Check{Subject.ImageDeposited, Subject.DepositCovers},
		},
		{
			id: "an-archive-is-a-sandbox-deposit", level: Level3, title: "no deposit is known to be in the sandbox",
			checks: []Check{Subject.ArchivesPermanent},
		},
		{id: mirrorEnvelope, level: Level3, title: "GitHub holds the envelope", needs: project, beyond: byNetwork},
		{id: archiveEnvelope, level: Level3, title: "Zenodo holds the envelope", needs: project, beyond: byNetwork},
		{id: archiveAttestation, level: Level3, title: "Zenodo holds an attestation of its manifest", needs: project, beyond: byNetwork},
	}
}

// The criteria for which a caller can bring evidence from outside the snapshot.
const (
	inRepository       = "project-repository"
	mirrorPublic       = "github-repository-public"
	archivePublic      = "zenodo-archive-public"
	mirrorMatches      = "github-copy-matches"
	archiveMatches     = "zenodo-copy-matches"
	imageArchived      = "image-not-archived"
	mirrorEnvelope     = "envelope-not-in-github-mirror"
	archiveEnvelope    = "envelope-not-in-zenodo-archive"
	archiveAttestation = "attestation-not-in-zenodo-archive"
)

func when(condition bool, reason string) string {
	if condition {
		return reason
	}
	return ""
}
