package grade

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
)

// MaxReport is the size of the largest report that is read.
const MaxReport = 64 << 20

// maxDepth bounds the nesting of a report.
const maxDepth = 1000

// A ReportState says whether a test command left a report that can be read.
type ReportState string

// The states of a report.
const (
	ReportRead       ReportState = "read"
	ReportAbsent     ReportState = "absent"
	ReportUnparsable ReportState = "unparsable"
)

// A Report is what a test command wrote as JUnit XML.
type Report struct {
	State ReportState
	// Detail says why it is unparsable.
	Detail string
	Cases  []Case
}

// A Case is one test case of a report.
type Case struct {
	Class, Name string
	Result      Result
}

// ParseReport reads JUnit XML. A report that is damaged anywhere yields no case at all.
func ParseReport(data []byte) Report {
	cases, err := readCases(data)
	if err != nil {
		return Report{State: ReportUnparsable, Detail: err.Error()}
	}
	return Report{State: ReportRead, Cases: cases}
}

func readCases(data []byte) ([]Case, error) {
	if len(data) > MaxReport {
		return nil, errors.New("it is larger than the limit of 64 MiB")
	}
	var cases []Case
	var open []int // for each open element, the index of the case that it is, or -1
	decoder, roots := xml.NewDecoder(bytes.NewReader(data)), 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && roots > 0 {
			return cases, nil
		} else if errors.Is(err, io.EOF) {
			return nil, errors.New("it holds no XML")
		} else if err != nil {
			return nil, err
		}
		if _, ends := token.(xml.EndElement); ends {
			open = open[:len(open)-1]
		}
		element, starts := token.(xml.StartElement)
		if !starts {
			continue
		}
		index := -1
		switch name := element.Name.Local; {
		case len(open) == maxDepth:
			return nil, errors.New("it nests more than 1,000 levels deep")
		case len(open) == 0:
			if roots++; roots > 1 || name != "testsuites" && name != "testsuite" {
				return nil, errors.New("it is not one JUnit document")
			}
		case name == "testcase":
			index, cases = len(cases), append(cases, Case{attribute(element, "classname"), attribute(element, "name"), Passed})
		case open[len(open)-1] >= 0:
			parent := &cases[open[len(open)-1]]
			parent.Result = worse(parent.Result, resultOf(name))
		}
		open = append(open, index)
	}
}

// resultOf returns what a child element says of its test case.
func resultOf(child string) Result {
	switch child {
	case "failure":
		return Failed
	case "error", "skipped":
		return DidNotAssert
	}
	return Passed
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
