package download

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// stdout is the target of a download that is not saved by the program that fetches it.
const stdout = "-"

// A fetch is one address that a command reads, and the path to which it writes it.
type fetch struct {
	url    model.Word
	target string
}

var curlSyntax = argv.Syntax{Valued: "-o --output --output-dir -H --header -X --request -d --data --data-raw --data-binary " +
	"--data-urlencode --json -F --form -T --upload-file -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -w --write-out " +
	"-m --max-time --connect-timeout --retry --retry-delay --retry-max-time --proto --proto-redir --proto-default -x --proxy --noproxy " +
	"--cacert --capath -E --cert --key -K --config -C --continue-at -D --dump-header -r --range --resolve --connect-to --url " +
	"--unix-socket --max-redirs --limit-rate -z --time-cond --oauth2-bearer --netrc-file -Y --speed-limit -y --speed-time --ciphers " +
	"--tls-max --stderr --etag-save --etag-compare --aws-sigv4 --max-filesize"}

func curl(c *model.Command) []fetch {
	line := curlSyntax.Parse(c.Args)
	method := cmp.Or(line.Value("-X --request").Value, "GET")
	if method != "GET" || line.Has("-I --head -T --upload-file -F --form --json --unix-socket") ||
		line.Has("-d --data --data-raw --data-binary --data-urlencode") && !line.Has("-G --get") {
		return nil
	}
	var targets []string
	for _, option := range line.Options {
		if option.Name == "-o" || option.Name == "--output" || option.Name == "-O" || option.Name == "--remote-name" {
			targets = append(targets, option.Value.Value)
		}
	}
	var fetches []fetch
	for i, url := range addresses(append(line.Operands, line.Values("--url")...)) {
		target := stdout
		if i < len(targets) {
			target = cmp.Or(targets[i], fileName(url))
		}
		if dir := line.Value("--output-dir").Value; dir != "" && target != stdout {
			target = path.Join(dir, target)
		}
		fetches = append(fetches, fetch{url, target})
	}
	return fetches
}

var wgetSyntax = argv.Syntax{Valued: "-O --output-document -P --directory-prefix -o --output-file -a -t --tries -T --timeout -w --wait " +
	"--waitretry --header -U --user-agent --user --password --post-data --post-file --method --progress -e --execute -i --input-file " +
	"--ca-certificate --secure-protocol --read-timeout --connect-timeout --max-redirect --retry-on-http-error -l -A -R"}

func wget(c *model.Command) []fetch {
	line := wgetSyntax.Parse(c.Args)
	if line.Has("--spider --post-data --post-file --method") {
		return nil
	}
	var fetches []fetch
	for _, url := range addresses(line.Operands) {
		target := cmp.Or(line.Value("-O --output-document").Value, path.Join(line.Value("-P --directory-prefix").Value, fileName(url)))
		fetches = append(fetches, fetch{url, target})
	}
	return fetches
}

// addresses returns the operands that are URLs. Where one surely is, those that are wholly unknown are options.
func addresses(operands []model.Word) []model.Word {
	sure := slices.DeleteFunc(slices.Clone(operands), func(w model.Word) bool { return !strings.ContainsAny(w.Value, "/.") })
	if len(sure) == 0 {
		return operands[max(len(operands)-1, 0):]
	}
	return sure
}
