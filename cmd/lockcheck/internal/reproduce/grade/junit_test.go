package grade

import (
	"reflect"
	"strings"
	"testing"
)

const sampleReport = `<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="pytest" failures="0">
<testcase classname="m" name="a[x &amp; y]"><system-out>&lt;failure/&gt;</system-out></testcase>
<testcase classname="m" name="b"><failure message="no">trace</failure><error/></testcase>
<testcase classname="m" name="c"><error/></testcase>
<testcase classname="m" name="d"><skipped/></testcase>
<testcase name="e"><properties><failure/></properties></testcase>
</testsuite></testsuites>
`

func TestParseReport(t *testing.T) {
	want := reported(Case{"m", "a[x & y]", Passed}, Case{"m", "b", Failed},
		Case{"m", "c", DidNotAssert}, Case{"m", "d", DidNotAssert}, Case{"", "e", Passed})
	for _, text := range []string{sampleReport, "\ufeff" + sampleReport, strings.ReplaceAll(sampleReport, "\n", "\r\n")} {
		if got := ParseReport([]byte(text)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v from %.20q", got, text)
		}
	}
}

func TestDamagedReportsAssertNothing(t *testing.T) {
	damaged := []string{
		"1 passed", `<html><testcase name="a"/></html>`, "<testsuite/><testsuite/>", "<testsuite>" + strings.Repeat("<a>", 2*maxDepth),
		`<!DOCTYPE t [<!ENTITY e "x">]><testsuite><testcase name="&e;"/></testsuite>`, "<testsuite/>" + strings.Repeat(" ", MaxReport),
	}
	for end := range len(sampleReport) - 1 {
		damaged = append(damaged, sampleReport[:end])
	}
	for _, text := range damaged {
		if got := ParseReport([]byte(text)); got.State != ReportUnparsable || got.Cases != nil || got.Detail == "" {
			t.Errorf("got %+v from %.80q", got, text)
		}
	}
}

func FuzzParseReport(f *testing.F) {
	f.Add([]byte(sampleReport))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := ParseReport(data); got.State != ReportRead && len(got.Cases) > 0 {
			t.Errorf("an unparsable report has cases: %+v", got)
		}
	})
}
