package inputs

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/docker"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/buildfile/wrapper"
	"github.com/lockcheck/lockcheck/internal/fetch/download"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// Commands loads the commands of the repository, job by job: those of CI systems,
// Dockerfiles and dev containers, and then of each script and Makefile by itself.
var Commands = &engine.Loader[[]*model.Job]{Load: func(s *engine.Snapshot) []*model.Job {
	var tasks []jobs.Task
	for _, f := range buildFormats {
		if f.Jobs != nil {
			tasks = append(tasks, f.Jobs(s)...)
		}
	}
	followed := map[*dockerfile.File]bool{}
	for _, f := range declaredDockerfiles.Get(s) {
		tasks, followed[f] = append(tasks, f.Task()), true
	}
	return jobs.All(s, generated, tasks, func(found []*model.Job) (built []jobs.Task) {
		for _, build := range slices.Concat(docker.Images(s, found, nil).Builds, declaredWith(s, found).Builds) {
			if f, ok := dockerfile.Parser.Get(s, build.Dockerfile); ok && !followed[f] {
				built, followed[f] = append(built, f.Task()), true
			}
		}
		return built
	})
}}

// generated reports whether a tool writes the script at a path, from a file that is judged in its place.
func generated(s *engine.Snapshot, name string) bool {
	return vaibify.Generated(s, name) || wrapper.Generated(s, name)
}

// judgedElsewhere loads the commands that are judged where another job reaches the same text.
var judgedElsewhere = &engine.Loader[map[*model.Command]bool]{Load: func(s *engine.Snapshot) map[*model.Command]bool {
	return jobs.JudgedElsewhere(Commands.Get(s), func(name string) bool {
		return installer.Installs(name) || docker.RunsImages(name) || docker.IsRuntime(name) || download.Fetches(name)
	})
}}

// InstallRuns loads each run of a command that fetches packages, job by job and in order. One line
// of a script has a run for each job that reaches it.
var InstallRuns = &engine.Loader[[]*model.Install]{Load: func(s *engine.Snapshot) []*model.Install {
	return installer.Read(s, jobs.SpelledOut(Commands.Get(s)), everyLock.Get(s), judgedElsewhere.Get(s))
}}

// Installs loads each install once, with the worst verdict of its runs.
var Installs = &engine.Loader[[]*model.Install]{Load: func(s *engine.Snapshot) []*model.Install {
	installs := worst(slices.Concat(InstallRuns.Get(s), declared.Get(s).Installs), func(i *model.Install) (*model.Command, string, int) {
		switch {
		case i.HashesOptional:
			return i.Command, i.Subject, 1
		case i.Verdict == model.Unknowable, i.Verdict == model.Unenforced: // one edit serves every run, whatever its subject
			return i.Command, "", 2 * int(i.Verdict)
		}
		return i.Command, i.Subject, 2 * int(i.Verdict)
	})
	spareInstalls(s, installs, InstallRuns.Get(s))
	poolRelated(installs, InstallRuns.Get(s))
	for _, install := range installs {
		tallyInstall(s, install)
	}
	return installs
}}

// poolRelated gives each install the related places of all the runs of its command, once each.
func poolRelated(installs, runs []*model.Install) {
	type pair struct{ command, related engine.Span }
	related, seen := map[engine.Span][]engine.Note{}, map[pair]bool{}
	for _, run := range runs {
		at := run.Command.Span
		for _, note := range run.Related {
			if key := (pair{at, note.Span}); note.Span != at && !seen[key] {
				related[at], seen[key] = append(related[at], note), true
			}
		}
	}
	for _, install := range installs {
		if len(seen) > 0 && install.Verdict == model.Unenforced {
			install.Related = related[install.Command.Span]
		}
	}
}

// Downloads loads each command that fetches an input by its address, once, with the worst verdict of its runs.
var Downloads = &engine.Loader[[]*model.Download]{Load: func(s *engine.Snapshot) []*model.Download {
	var runs []*model.Download
	for _, job := range Commands.Get(s) {
		runs = append(runs, download.Read(s, job)...)
	}
	runs = slices.DeleteFunc(runs, func(run *model.Download) bool { return judgedElsewhere.Get(s)[run.Command] })
	runs = append(runs, used.Get(s).Downloads...)
	downloads := worst(runs, func(d *model.Download) (*model.Command, string, int) {
		if d.Hash.Fault != "" { // of the hashes that branches give one declaration, a malformed one must not be lost
			return d.Command, d.Hash.Digest, 0
		}
		if d.Run {
			return d.Command, "", 2*int(d.Verdict) + 1
		}
		return d.Command, "", 2 * int(d.Verdict)
	})
	dropDisputed(s, downloads, runs, func(d *model.Download) (*model.Command, *model.Repair) { return d.Command, &d.Repair })
	adviseDeclared(s, downloads)
	unverified := map[engine.Span][]string{}
	for _, run := range runs {
		if run.Verdict != model.Fixed {
			unverified[run.Command.Span] = append(unverified[run.Command.Span], run.URL.Value)
		}
	}
	for _, d := range downloads {
		d.Unverified = slices.Compact(slices.Sorted(slices.Values(unverified[d.Command.Span])))
		tallyDownload(s, d)
	}
	return downloads
}}

// worst keeps, of the runs of one command with one subject, the first that is gravest.
func worst[T any](runs []T, describe func(T) (c *model.Command, subject string, gravity int)) []T {
	type site struct {
		file    *engine.File
		offset  int
		subject string
	}
	var kept []T
	index := map[site]int{}
	for _, run := range runs {
		c, subject, gravity := describe(run)
		at := site{c.Span.File, c.Span.Start, subject}
		if i, seen := index[at]; seen {
			if _, _, other := describe(kept[i]); gravity > other {
				kept[i] = run
			}
		} else {
			index[at], kept = len(kept), append(kept, run)
		}
	}
	return kept
}
