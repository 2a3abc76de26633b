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

func isStdout(target string) bool { return target == stdout || target == "/dev/stdout" }

// A fetch is one address that a command reads, and the path to which it writes it.
type fetch struct {
	url    model.Word
	target string
	// several says that the target is a pattern, since the names of the files are not known.
	several bool
	// hashed says that the program itself compares it with a hash.
	hashed bool
	// answer says that the request sends something, so that what comes back is an input only if it is run.
	answer bool
}

// fetcherNamed returns what reads the command line of a program that saves or prints downloads, or nil.
func fetcherNamed(name string) func(*model.Command) []fetch {
	if variable, ok := strings.CutPrefix(name, "${"); ok { // as in $CURL or ${WGET_BIN}
		for _, program := range []string{"curl", "wget"} {
			if hasWord(variable, argv.Set(program)) {
				name = program
			}
		}
	}
	switch name {
	case "curl":
		return curl
	case "wget", "wget2":
		return wget
	case "fetch":
		return bsdFetch
	case "aria2c", "axel":
		return aria
	case "gh", "glab":
		return forge
	case "aws", "gsutil", "gcloud", "s3cmd", "s5cmd", "azcopy", "rclone":
		return bucket
	case "az":
		return azure
	}
	return nil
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
	if line.Has("-I --head --unix-socket") {
		return nil
	}
	answer := method != "GET" || line.Has("-T --upload-file -F --form --json") ||
		line.Has("-d --data --data-raw --data-binary --data-urlencode") && !line.Has("-G --get")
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
		} else if line.Has("--remote-name-all") {
			target = fileName(url)
		}
		if dir := line.Value("--output-dir").Value; dir != "" && target != stdout {
			target = path.Join(dir, target)
		}
		fetches = append(fetches, fetch{url: url, target: target, answer: answer})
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
		fetches = append(fetches, fetch{url: url, target: target})
	}
	if list := line.Value("-i --input-file"); list.Value != "" {
		list.Value = "the addresses in " + list.Value
		fetches = append(fetches, into(list, line.Value("-P --directory-prefix").Value, "*"))
	}
	return fetches
}

// bsdFetch reads FreeBSD's fetch. Scripts give that name to functions too, so only a spelled-out address counts.
func bsdFetch(c *model.Command) []fetch {
	line := argv.Syntax{Valued: "-o --output -B -i -N -S -T -w --ca-cert --user-agent --referer"}.Parse(c.Args)
	var fetches []fetch
	for _, url := range line.Operands {
		if strings.Contains(url.Value, "://") && !line.Has("-s --print-size") {
			fetches = append(fetches, fetch{url: url, target: cmp.Or(line.Value("-o --output").Value, fileName(url))})
		}
	}
	return fetches
}

func aria(c *model.Command) []fetch {
	line := argv.Syntax{Valued: "-o --out -d --dir -x -s -j -k -m -n --header --checksum --output"}.Parse(c.Args)
	var fetches []fetch
	for _, url := range addresses(line.Operands) {
		name := cmp.Or(line.Value("-o --out --output").Value, fileName(url))
		fetches = append(fetches, fetch{url: url, target: model.Join(cmp.Or(line.Value("-d --dir").Value, "."), name), hashed: line.Has("--checksum")})
	}
	return fetches
}

// into returns the fetch of the files that match a pattern into a directory.
func into(url model.Word, dir, pattern string) fetch {
	return fetch{url: url, target: path.Join(dir, pattern), several: strings.ContainsAny(pattern, "*?[")}
}

// addresses returns the operands that are URLs. Where one surely is, those that are wholly unknown are options.
func addresses(operands []model.Word) []model.Word {
	sure := slices.DeleteFunc(slices.Clone(operands), func(w model.Word) bool { return !strings.ContainsAny(w.Value, "/.") })
	if len(sure) == 0 {
		return operands[max(len(operands)-1, 0):]
	}
	return sure
}
