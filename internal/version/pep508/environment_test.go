package pep508

import "testing"

func TestEvaluate(t *testing.T) {
	env := Environment{"sys_platform": "linux", "python_version": "3.11", "extra": ""}
	for text, want := range map[string]Truth{
		``:                               True,
		`sys_platform=="win32"`:          False,
		`"linux" == sys.platform`:        True,
		`sys_platform not in "a b"`:      True,
		`"lin" in sys_platform`:          True,
		`python_version >= "3.9"`:        True,
		`"3.9" > python_version`:         False,
		`python_version == "3.*"`:        True,
		`extra == "test"`:                False,
		`os_name == "nt"`:                Maybe,
		`python_full_version < "3"`:      False,
		`python_full_version != "2.7"`:   True,
		`python_full_version == "3.8.1"`: Maybe,
		`sys_platform > "a"`:             Maybe,
		`(extra == "a"`:                  Maybe,
		`extra ==`:                       Maybe,

		`os_name == "nt" and extra == "a"`:                    False,
		`extra == "" or os_name == "nt" and extra == "a"`:     True,
		`(extra == "" or os_name == "nt") and (extra == "a")`: False,
	} {
		marker, err := Marker(text)
		if got := env.Evaluate(marker); err != nil || got != want {
			t.Errorf("%s is %d, not %d (%v)", text, got, want, err)
		}
	}
}
