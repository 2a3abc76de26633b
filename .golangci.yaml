version: "2"
run:
  build-tags: [integration]
  allow-parallel-runners: true
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocognit, misspell, modernize, nolintlint, revive, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    errcheck:
      # These keep their first error for Flush.
      exclude-functions: ["(*bufio.Writer).WriteString", "(*bufio.Writer).WriteByte", "(*bufio.Writer).WriteRune"]
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules: [mosquitto, packageid, substituters]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way: cmd → rules → inputs → internal → engine, and reporters → engine.
    depguard:
      rules:
        engine:
          files: ["${base-path}/engine/**", "${base-path}/reporters/**", "!$test"]
          list-mode: lax
          allow: [github.com/lockcheck/lockcheck/internal/words]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/internal}
            - {pkg: github.com/lockcheck/lockcheck/inputs}
        below-inputs:
          files: ["${base-path}/internal/**", "!${base-path}/internal/locks/locktest/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/inputs}
        below-rules:
          files: ["${base-path}/engine/**", "${base-path}/reporters/**", "${base-path}/internal/**", "${base-path}/inputs/**", "!${base-path}/internal/locks/locktest/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/rules}
        below-cmd:
          files: ["$all", "!${base-path}/cmd/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/cmd}
        below-reporters:
          files: ["$all", "!${base-path}/cmd/**", "!${base-path}/reporters/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/reporters}
        # Within internal, a folder imports only those before it: format, version, locks, shell, buildfile, fetch, results, remote.
        format:
          files: ["${base-path}/internal/format/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/internal/version}
            - {pkg: github.com/lockcheck/lockcheck/internal/locks}
            - {pkg: github.com/lockcheck/lockcheck/internal/shell}
            - {pkg: github.com/lockcheck/lockcheck/internal/buildfile}
            - {pkg: github.com/lockcheck/lockcheck/internal/fetch}
            - {pkg: github.com/lockcheck/lockcheck/internal/results}
            - {pkg: github.com/lockcheck/lockcheck/internal/remote}
            - {pkg: github.com/lockcheck/lockcheck/internal/git}
        version:
          files: ["${base-path}/internal/version/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/internal/locks}
            - {pkg: github.com/lockcheck/lockcheck/internal/shell}
            - {pkg: github.com/lockcheck/lockcheck/internal/buildfile}
            - {pkg: github.com/lockcheck/lockcheck/internal/fetch}
            - {pkg: github.com/lockcheck/lockcheck/internal/results}
            - {pkg: github.com/lockcheck/lockcheck/internal/remote}
            - {pkg: github.com/lockcheck/lockcheck/internal/git}
        locks:
          files: ["${base-path}/internal/locks/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/internal/shell}
            - {pkg: github.com/lockcheck/lockcheck/internal/buildfile}
            - {pkg: github.com/lockcheck/lockcheck/internal/fetch}
            - {pkg: github.com/lockcheck/lockcheck/internal/results}
            - {pkg: github.com/lockcheck/lockcheck/internal/remote}
            - {pkg: github.com/lockcheck/lockcheck/internal/git}
        shell:
          files: ["${base-path}/internal/shell/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/internal/buildfile}
            - {pkg: github.com/lockcheck/lockcheck/internal/fetch}
            - {pkg: github.com/lockcheck/lockcheck/internal/results}
            - {pkg: github.com/lockcheck/lockcheck/internal/remote}
            - {pkg: github.com/lockcheck/lockcheck/internal/git}
        buildfile:
          files: ["${base-path}/internal/buildfile/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/internal/fetch}
            - {pkg: github.com/lockcheck/lockcheck/internal/results}
            - {pkg: github.com/lockcheck/lockcheck/internal/remote}
            - {pkg: github.com/lockcheck/lockcheck/internal/git}
        fetch:
          files: ["${base-path}/internal/fetch/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/internal/results}
            - {pkg: github.com/lockcheck/lockcheck/internal/remote}
            - {pkg: github.com/lockcheck/lockcheck/internal/git}
        results:
          files: ["${base-path}/internal/results/**", "!$test"]
          deny:
            - {pkg: github.com/lockcheck/lockcheck/internal/remote}
            - {pkg: github.com/lockcheck/lockcheck/internal/git}
        offline:
          files: ["${base-path}/engine/**", "${base-path}/inputs/**", "${base-path}/rules/**", "${base-path}/internal/**", "!${base-path}/internal/git/**", "!${base-path}/internal/remote/**", "!${base-path}/internal/results/zenodo/zenodotest/**", "!$test"]
          deny:
            - {pkg: net/http, desc: reading a repository opens no connection}
            - {pkg: os/exec, desc: reading a repository starts no program}
