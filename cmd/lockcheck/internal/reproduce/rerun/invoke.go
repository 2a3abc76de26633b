package rerun

import (
	"bytes"
	"context"
	"errors"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// invocation runs one command in a shell of its own. All that the command prints goes to standard
// error. Standard output has its exit status, which is so told apart from the engine's own, and
// then the report that this very command wrote.
const invocation = `dir=$1 plots=$2 command=$3 report=$4
shift 4
unset -v "$@"
if [[ $report ]]; then
	rm -rf -- "$report" || exit
	export PYTEST_ADDOPTS="${PYTEST_ADDOPTS:+$PYTEST_ADDOPTS }--junitxml=$report"
fi
{ mkdir -p -- "$plots" && cd -- "$dir" && bash -c -- "$command"; } </dev/null >&2
status=$?
if [[ -f $report ]]; then echo "$status report"; cat -- "$report"; else echo "$status"; fi`

func (s session) invoke(ctx context.Context, step grade.Step, command vaibify.Command) (grade.Run, error) {
	project, report := s.Subject.Project, ""
	if command.Section.IsTest() {
		report = path.Join(reportsDir, command.ID+".xml")
	}
	script := container.Script{Text: invocation, Env: s.environment(), Args: append([]string{
		path.Join(workDir, step.Dir), path.Join(workDir, project.PlotDir), project.Expand(command.Text.Value, workDir), report,
	}, s.result.Dropped...)}
	var printed container.Tail
	if s.Verbose {
		printed.Echo = func(line string) { s.Say("    | %s", line) }
	}
	s.Say("  %s: %s", command.ID, command.Text.Value)
	answer, start := prefix{limit: grade.MaxReport + 64}, time.Now()
	if err := s.box.Run(ctx, script, &answer, &printed); err != nil {
		return grade.Run{}, err
	}
	run, err := readAnswer(answer.data, report != "")
	tail := printed.Lines()
	if err != nil || run.Status == 0 {
		return run, err
	}
	s.Say("  %s failed with status %d after %s", command.ID, run.Status, time.Since(start).Round(time.Second/10))
	if s.result.Failure == nil {
		s.result.Failure = &Failure{Step: step, Invocation: command.ID, Status: run.Status, Tail: tail}
	}
	return run, nil
}

func readAnswer(answer []byte, isTest bool) (grade.Run, error) {
	line, rest, _ := bytes.Cut(answer, []byte("\n"))
	digits, hasReport := strings.CutSuffix(string(line), " report")
	status, err := strconv.Atoi(digits)
	switch {
	case err != nil || hasReport && !isTest || !hasReport && len(rest) > 0:
		return grade.Run{}, errors.New("its exit status cannot be read")
	case hasReport:
		return grade.Run{Status: status, Report: grade.ParseReport(rest)}, nil
	case isTest:
		return grade.Run{Status: status, Report: grade.Report{State: grade.ReportAbsent}}, nil
	}
	return grade.Run{Status: status}, nil
}

// A prefix keeps the start of what is written to it.
type prefix struct {
	data  []byte
	limit int
}

func (p *prefix) Write(data []byte) (int, error) {
	p.data = append(p.data, data[:min(len(data), p.limit-len(p.data))]...)
	return len(data), nil
}
