package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/pytool"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// PipAudit returns the service that asks a pip-audit program. With an address, that asks an OSV
// service there, and otherwise its own default.
func PipAudit(program, osvURL string) Service {
	return func(ctx context.Context, releases []Release) ([]Advisory, error) {
		path, err := pytool.Find(cmp.Or(program, "pip-audit"), "--pip-audit")
		if err != nil {
			return nil, err
		}
		dir, err := os.MkdirTemp("", "lockcheck-audit-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		var projection strings.Builder
		for _, release := range releases {
			fmt.Fprintf(&projection, "%s==%s\n", release.Name, release.Version)
		}
		requirements := filepath.Join(dir, "surface.txt")
		if err := os.WriteFile(requirements, []byte(projection.String()), 0o600); err != nil {
			return nil, err
		}
		args := []string{
			"--requirement", requirements, "--no-deps", "--disable-pip", "--strict", "--format=json", "--progress-spinner=off",
			"--cache-dir", filepath.Join(dir, "cache"), // an old answer could hide a new advisory
		}
		if osvURL != "" {
			args = append(args, "--vulnerability-service=osv", "--osv-url="+osvURL)
		}
		printed, err := pytool.Tool{Path: path, Dir: dir, Env: pytool.PipEnv()}.Run(ctx, args...)
		return readAnswer(printed, err, releases)
	}
}

// An answer is what pip-audit prints.
type answer struct {
	Dependencies []struct {
		Name       string `json:"name"`
		Version    string `json:"version"`
		SkipReason string `json:"skip_reason"`
		Vulns      []struct {
			ID          string   `json:"id"`
			Aliases     []string `json:"aliases"`
			FixVersions []string `json:"fix_versions"`
		} `json:"vulns"`
	} `json:"dependencies"`
}

// readAnswer tells findings from failures, for both of which pip-audit exits with 1.
func readAnswer(printed string, exit error, asked []Release) ([]Advisory, error) {
	if failure, ran := errors.AsType[*pytool.Failure](exit); exit != nil && (!ran || failure.Code != 1) {
		return nil, exit
	}
	var a answer
	if err := json.Unmarshal([]byte(printed), &a); err != nil {
		return nil, cmp.Or(exit, fmt.Errorf("pip-audit did not print its JSON: %w", err))
	}
	var advisories []Advisory
	answered := map[string]string{}
	for _, dependency := range a.Dependencies {
		name := pep508.Name(dependency.Name)
		if dependency.SkipReason != "" || dependency.Vulns == nil {
			return nil, fmt.Errorf("pip-audit skipped %s: %s", name, cmp.Or(dependency.SkipReason, "it gives no reason"))
		}
		answered[name] = dependency.Version
		for _, vuln := range dependency.Vulns {
			slices.Sort(vuln.Aliases) // pip-audit keeps them in a set
			advisories = append(advisories, Advisory{
				ID: vuln.ID, Package: name, Version: dependency.Version,
				Aliases: append([]string{}, vuln.Aliases...), FixVersions: append([]string{}, vuln.FixVersions...),
			})
		}
	}
	for _, release := range asked {
		if !pep440.Equal(answered[release.Name], release.Version) {
			return nil, fmt.Errorf("pip-audit says nothing of %s %s", release.Name, release.Version)
		}
	}
	if len(advisories) == 0 {
		return nil, exit
	}
	order := func(a, b Advisory) int { return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.ID, b.ID)) }
	slices.SortStableFunc(advisories, order)
	return slices.CompactFunc(advisories, func(a, b Advisory) bool { return order(a, b) == 0 }), nil
}
