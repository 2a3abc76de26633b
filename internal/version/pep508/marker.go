package pep508

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const maxBrackets = 10_000

var markerWords = []string{
	"and", "or", "in", "not", "(", ")", "==", "!=", "<", "<=", ">", ">=", "~=", "===",
	"python_version", "python_full_version", "os_name", "sys_platform", "platform_release", "platform_system",
	"platform_version", "platform_machine", "platform_python_implementation", "python_implementation",
	"implementation_name", "implementation_version", "extra", "extras", "dependency_groups",
}

// Marker checks the words of an environment marker, and returns it with single spaces and quotes.
func Marker(text string) (string, error) {
	words, err := markerTokens(text)
	return strings.Join(words, " "), err
}

func markerTokens(text string) ([]string, error) {
	if strings.Count(text, "(") > maxBrackets {
		return nil, fmt.Errorf("the marker has more than the limit of %d brackets", maxBrackets)
	}
	var words []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		if quote := text[:1]; quote == `"` || quote == "'" {
			literal, rest, closed := strings.Cut(text[1:], quote)
			if !closed {
				return nil, errors.New("a string in the marker is not closed")
			}
			words, text = append(words, "'"+literal+"'"), rest
			continue
		}
		length := max(1, len(text)-len(strings.TrimLeftFunc(text, isNameRune)), len(text)-len(strings.TrimLeft(text, "=!<>~")))
		word := strings.ReplaceAll(text[:length], ".", "_") // os.name is an old spelling
		if !slices.Contains(markerWords, word) {
			return nil, fmt.Errorf("%q has no meaning in a marker", strings.Fields(text)[0])
		}
		words, text = append(words, word), text[length:]
	}
	return words, nil
}
