package download

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file reads the clients of forges and of cloud storage, and copies from other machines.

// forgeAddress returns the address of a repository as gh or glab is given it.
func forgeAddress(client, repository string) string {
	switch owner, _, _ := strings.Cut(repository, "/"); {
	case strings.Contains(repository, ":"):
		return repository
	case strings.Contains(owner, ".") && !strings.Contains(owner, "$"):
		return "https://" + repository
	case client == "glab":
		return "https://gitlab.com/" + repository
	}
	return "https://github.com/" + repository
}

var forgeSyntax = argv.Syntax{Valued: "-R --repo -p --pattern -n --name --asset-name -D --dir -O --output -A --archive -H --header " +
	"-X --method -q --jq -t --template -f -F --field --raw-field --hostname"}

func forge(c *model.Command) []fetch {
	line := forgeSyntax.Parse(c.Args)
	group, repository := line.Shift(), cmp.Or(line.Value("-R --repo").Value, c.Env["GH_REPO"].Value)
	if group == "api" && len(line.Operands) > 0 && !line.Has("-q --jq -t --template -f -F --field --raw-field") &&
		cmp.Or(line.Value("-X --method").Value, "GET") == "GET" {
		url := line.Operands[0]
		if !strings.Contains(url.Value, "://") && c.Name == "gh" {
			url.Value = "https://api.github.com/" + strings.TrimPrefix(url.Value, "/")
		}
		// All else that the API gives is JSON about a repository, and no file of it.
		if slices.ContainsFunc(pathParts(url.Value), argv.Set("contents tarball zipball assets raw").Has) {
			_, ref, _ := strings.Cut(url.Value, "ref=")
			return []fetch{{url: url, target: stdout, hashed: model.IsCommit(ref)}}
		}
	}
	// The artifacts of the repository's own runs are its outputs.
	own := repository == "" || isThisRepository(repository)
	if line.Shift() != "download" || group != "release" && (group != "run" || own) {
		return nil
	}
	base := forgeAddress(c.Name, cmp.Or(repository, "${GITHUB_REPOSITORY}"))
	switch {
	case group == "run":
		base += path.Join("/actions/runs", line.First())
	case line.First() == "":
		base += "/releases/latest/download"
	default:
		base += "/releases/download/" + line.First()
	}
	patterns := argv.Strings(line.Values("-p --pattern --asset-name"))
	if len(patterns) == 0 {
		patterns = []string{"*" + line.Value("-A --archive").Value}
	}
	var fetches []fetch
	for _, pattern := range patterns {
		url := model.Word{Text: model.Text{Value: base + "/" + pattern, Span: c.Span}}
		if output := line.Value("-O --output").Value; output != "" {
			fetches = append(fetches, fetch{url: url, target: output})
		} else {
			fetches = append(fetches, into(url, line.Value("-D --dir").Value, pattern))
		}
	}
	return fetches
}

func isThisRepository(address string) bool {
	address = strings.ToLower(address)
	return strings.Contains(address, "github_repository") && !strings.Contains(address, "github_repository_owner")
}

var bucketSyntax = argv.Syntax{Valued: "--region --profile --endpoint-url --exclude --include --sse --sse-c --sse-c-key --acl --request-payer " +
	"--bucket --key --version-id --range --output --query --project --billing-project --config -o -h -u -x"}

func bucket(c *model.Command) []fetch {
	line := bucketSyntax.Parse(c.Args)
	if c.Name == "aws" || c.Name == "gcloud" {
		if !argv.Set("s3 s3api storage").Has(line.Shift()) {
			return nil
		}
	}
	verb, target := line.Shift(), "."
	sources := withoutLastValues(c.Args, line.Operands)
	switch n := len(sources); {
	case verb == "get-object":
		url := line.Value("--key")
		url.Value, url.Varies = "s3://"+line.Value("--bucket").Value+"/"+url.Value, false
		return []fetch{{url: url, target: line.First()}}
	case n > 0 && sources[0].Value == stdout: // an upload of the standard input
		return nil
	case verb == "cat":
		target = stdout
	case !argv.Set("cp mv sync rsync get copy copyto").Has(verb):
		return nil
	case n > 1:
		sources, target = sources[:n-1], sources[n-1].Value
	}
	return copies(sources, target, strings.HasSuffix(verb, "sync") || line.Has("-r -R --recursive") || c.Name == "rclone" && verb == "copy")
}

// fromHost reads scp and rsync. A host with no domain, or in a variable, is taken to be a machine of the job.
func fromHost(c *model.Command) []fetch {
	line := argv.Syntax{Valued: "-e -i -o -F -J --rsh --exclude --include --filter"}.Parse(c.Args)
	operands := withoutLastValues(c.Args, line.Operands)
	if len(operands) < 2 {
		return nil
	}
	target := operands[len(operands)-1]
	sources := slices.DeleteFunc(operands[:len(operands)-1], func(w model.Word) bool {
		host, _, _ := strings.Cut(w.Value, ":")
		host = host[strings.IndexByte(host, '@')+1:]
		return !strings.Contains(host, ".") || strings.ContainsAny(host, "/$") || format.IsThisMachine(host)
	})
	return copies(sources, target.Value, c.Name == "rsync" && len(sources) > 0 && strings.HasSuffix(sources[0].Value, "/"))
}

// copies returns the fetches of a copy from elsewhere, of single files or else of whole trees.
func copies(sources []model.Word, target string, trees bool) []fetch {
	var fetches []fetch
	for _, url := range sources {
		switch name := fileName(url); {
		case !strings.Contains(url.Value, ":") || strings.Contains(target, ":"): // an upload, or a copy between buckets
		case trees:
			fetches = append(fetches, into(url, target, "*"))
		case strings.HasSuffix(target, "/"), strings.Trim(target, ".") == "", strings.Contains(name, "*"),
			target != stdout && path.Ext(target) == "" && path.Ext(name) != "" && argv.Set("tmp bin opt ${HOME} ${RUNNER_TEMP}").Has(path.Base(target)):
			fetches = append(fetches, into(url, target, name))
		default:
			fetches = append(fetches, fetch{url: url, target: target})
		}
	}
	return fetches
}

// withoutLastValues drops the values of the options that follow a copy's source and target.
// The clients have hundreds of options, so those values are told by their place.
func withoutLastValues(args, operands []model.Word) []model.Word {
	for i := len(args) - 1; i > 0 && len(operands) > 2; i-- {
		if last := len(operands) - 1; args[i].Text == operands[last].Text {
			if !strings.HasPrefix(args[i-1].Value, "-") {
				break
			}
			operands = operands[:last]
		}
	}
	return operands
}

func azure(c *model.Command) []fetch {
	line := argv.Syntax{Valued: "-n --name -f --file -c --container-name --account-name --blob-url -d --destination -s --source --pattern " +
		"-p --path --dest --share-name"}.Parse(c.Args)
	batch := c.Is("az storage download-batch")
	if !batch && !c.Is("az storage download") {
		return nil
	}
	name := line.Value("-n --name -p --path").Value
	url := model.Word{Text: model.Text{Span: c.Span, Value: cmp.Or(line.Value("--blob-url").Value,
		"az://"+path.Join(line.Value("--account-name").Value, line.Value("-c --container-name -s --source --share-name").Value, name))}}
	if batch {
		return []fetch{into(url, line.Value("-d --destination").Value, path.Base(line.Value("--pattern").Value+"*"))}
	}
	if c.Is("az storage file") {
		return []fetch{{url: url, target: cmp.Or(line.Value("--dest").Value, path.Base(name))}}
	}
	return []fetch{{url: url, target: cmp.Or(line.Value("-f --file").Value, stdout)}}
}
