package inputs

import "testing"

// withoutJobs says why a format gives no tasks.
var withoutJobs = map[string]string{
	"Terraform modules": "its commands run in a deployment, after the build",
	"CMake":             "its commands are made of variables that only a run of CMake gives",
	"Meson":             "a wrap holds no commands",
	"Bazel":             "its commands are made by Starlark, which is not run",

	"Swift binary targets":      "they hold no commands",
	"Docker Bake":               "it holds no commands",
	"Task":                      "the shell follows its commands, as it does those of make",
	"Kubernetes":                "its commands run in a deployment, after the build",
	"Compose":                   "its commands run in a deployment, after the build",
	"Gradle and Maven wrappers": "they hold no commands",
	"Dockerfile":                "Commands follows each one that is named as such or built",
}

func TestEachBuildFormatHasJobsOrAReason(t *testing.T) {
	excused := 0
	for _, f := range buildFormats {
		if f.Name == "" || f.Claims == nil || f.Usage != nil && f.Recognize != nil {
			t.Errorf("%q needs a Name, Claims, and no more than one of Usage and Recognize", f.Name)
		}
		if reason := withoutJobs[f.Name]; (f.Jobs == nil) == (reason == "") {
			t.Errorf("%s needs either Jobs or a reason in withoutJobs", f.Name)
		} else if reason != "" {
			excused++
		}
	}
	if excused != len(withoutJobs) {
		t.Error("withoutJobs names a format that is not listed")
	}
}

func TestAnOrdinaryNameHasOneClaim(t *testing.T) {
	for name, want := range map[string]string{
		".github/workflows/ci.yml":        "GitHub Actions",
		".gitlab-ci.yml":                  "GitLab CI",
		"ci/cloudbuild.yaml":              "Cloud Build",
		"docker-bake.hcl":                 "Docker Bake",
		".pre-commit-config.yaml":         "pre-commit",
		".devcontainer/devcontainer.json": "Dev container",
		"base/kustomization.yaml":         "Kubernetes",
		"web/compose.yaml":                "Compose",
		"web/Dockerfile":                  "Dockerfile",
		"settings.yaml":                   "",
	} {
		got := ""
		for _, f := range buildFormats {
			if f.Claims(name) {
				got += f.Name
			}
		}
		if got != want {
			t.Errorf("%s is claimed by %q, want %q", name, got, want)
		}
	}
}
