package jobs_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
)

// lines returns n lines, each one of some formats with a small number in it.
func lines(r *rand.Rand, n int, formats ...string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("N", fmt.Sprint(r.IntN(20)), "I", fmt.Sprint(i)).Replace(formats[r.IntN(len(formats))]) + "\n")
	}
	return text.String()
}

// What a library shares must mean the same as its text would in the place of the line that reads it.
func TestALibraryMeansItsText(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		own := []string{"vN=ownI", "export vN=outI", "fN() { probe ownI; }", "fN", "probe $vN", "sh -c 'probe $vN'"}
		before, after := lines(r, 10, own...), lines(r, 30, own...)
		library := lines(r, 40, "vN=libI", "vN='a I'", "fN() { probe libI $vN; }") + lines(r, 2, own...) + lines(r, 40, "vN=moreI", "true() { :; }")
		got := arguments(ruletest.Files{workflow: step(before + ". ./lib.sh\n" + after), "lib.sh": library}.Snapshot())
		if want := arguments(ruletest.Files{workflow: step(before + library + after)}.Snapshot()); got != want || got == "" {
			t.Errorf("seed %d, shell:\ngot  %s\nwant %s", seed, got, want)
		}

		plain := []string{"vN = aI", "vN ?= bI", "vN := cI", "tN:\n\tprobe I $(vN) $$vN", "tN: t1N"}
		own = append([]string{"vN += dI", "export vN", "vN := $(v1)"}, plain...)
		before, after = lines(r, r.IntN(8), own...), lines(r, 10, own...)
		library = lines(r, 40, plain...) + lines(r, 2, own...) + lines(r, 40, plain...)
		run := step("v2=env make v3=given; v4=env make t1 t2 t3 t4 t5 t6")
		got = arguments(ruletest.Files{workflow: run, "Makefile": before + "include lib.mk\n" + after, "lib.mk": library}.Snapshot())
		if want := arguments(ruletest.Files{workflow: run, "Makefile": before + library + after}.Snapshot()); got != want || got == "" {
			t.Errorf("seed %d, make:\ngot  %s\nwant %s", seed, got, want)
		}
	}
}

func TestCallersShareALibrary(t *testing.T) {
	wantLinear(t, func(files ruletest.Files, i int) {
		files["lib.sh"] += fmt.Sprintf("say%d() { echo $word%[1]d; }\nword%[1]d=a\n", i)
		files["lib.mk"] += fmt.Sprintf("word%d = a\nsay%[1]d:\n\t@echo $(word%[1]d)\n", i)
		files[fmt.Sprint(i, "/run.sh")] = fmt.Sprint("source lib.sh\nsay", i)
		files[fmt.Sprint(i, "/Makefile")] = fmt.Sprint("include ../lib.mk\nall: say", i)
	})
}

// wantLinear requires that ten times the callers take at most twelve times the memory.
func wantLinear(t *testing.T, addCaller func(files ruletest.Files, i int)) {
	t.Helper()
	allocated := func(callers int) uint64 {
		files := ruletest.Files{}
		for i := range callers {
			addCaller(files, i)
		}
		s := files.Snapshot()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		inputs.Commands.Get(s)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(50), allocated(500); many > 12*few {
		t.Errorf("50 callers take %d bytes, and 500 take %d", few, many)
	}
}

func TestAFunctionThatNothingCallsIsFollowedInItsLibrary(t *testing.T) {
	wantPiped(t, ruletest.Files{"a.sh": ". ./helpers.inc", "helpers.inc": "get() { " + piped + "; }"}, true)
}

// A call of make must mean the same after other calls as it does by itself.
func TestCallsOfMakeShareOnlyWhatIsTheSame(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		plain := []string{"vN = aI", "vN ?= bI", "vN := cI", "tN:\n\tprobe I $(vN) $$vN", "tN: t1N"}
		own := append([]string{
			"vN += dI", "export vN", "vN := $(v1)", "ifdef vN\nvN = eI\nendif", "tN: vN = fI", "tN:\n\t$(eval vN += gI)probe $(vN)", "vN := $(shell probe I)",
		}, plain...)
		files := ruletest.Files{"Makefile": lines(r, r.IntN(12), own...) + "include lib.mk\n" + lines(r, 8, own...), "lib.mk": lines(r, 40, plain...)}
		calls := lines(r, 12, "make tN t1 t2", "make t3 t4 tN", "vN=envI make t1 t2 t3", "make t1 t2 v1=given", "make -C . -f lib.mk t1")
		var alone []string
		for call := range strings.Lines(calls) {
			files[workflow] = step(call)
			if got := arguments(files.Snapshot()); got != "" {
				alone = append(alone, got)
			}
		}
		files[workflow] = step(calls)
		if got, want := arguments(files.Snapshot()), strings.Join(alone, " ; "); got != want {
			t.Errorf("seed %d:\ngot  %s\nwant %s", seed, got, want)
		}
	}
}

func TestJobsShareAMakefile(t *testing.T) {
	wantLinear(t, func(files ruletest.Files, i int) {
		files["Makefile"] += fmt.Sprintf("V%d ?= 1\nB%[1]d := bin/$(V%[1]d)\nifdef D\nB%[1]d += -g\nendif\nt%[1]d:\n\tcc $(B%[1]d)\n", i)
		files[fmt.Sprint(".github/workflows/", i, ".yml")] = step(fmt.Sprintf("SHARD=%d make t%[1]d", i))
	})
}

func TestHelpersAreFollowedWhileTheyMatter(t *testing.T) {
	for script, want := range map[string]int{
		`say() { printf "$1"; }` + strings.Repeat("\nsay a", 40):                            3,
		`say() { printf "$1"; }` + strings.Repeat("\nsay a | cat", 40):                      40,
		`say() { printf "$1"; }` + strings.Repeat("\nsay $(date)", 40):                      40,
		`add() { printf "$1" >>"$LIST"; }` + strings.Repeat("\nadd a", 40):                  40,
		`err() { printf a; if [ $1 = b ]; then curl; fi; }` + strings.Repeat("\nerr a", 40): 40,
	} {
		got := 0
		for _, c := range inputs.Commands.Get(ruletest.Files{workflow: step(script)}.Snapshot())[0].Commands {
			if c.Name == "printf" {
				got++
			}
		}
		if got != want {
			t.Errorf("%.60q is followed %d times, want %d", script, got, want)
		}
	}
}
