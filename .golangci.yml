version: "2"

run:
  build-tags: [faults, frontends, man, packages]

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - forbidigo
    - gochecknoinits
    - gocritic
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    lll:
      line-length: 120
      tab-width: 4
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(os\.(Root\.)?Remove(All)?|(unix|syscall)\.(Unlink|Unlinkat|Rmdir))$
          msg: delete through stamp/safefs, which never follows a link
        - pattern: ^(os\.Exit|fmt\.Print(f|ln)?)$
          msg: only cmd/harness prints or exits
    depguard:
      # Imports point down: cmd, install, adapters, bundle, hooks, settings, stamp.
      rules:
        offline:
          files: ["!$test", "!**/tests/**"]
          deny:
            - { pkg: net/http, desc: harness links no network code }
        adapters:
          files: ["${base-path}/adapters/**"]
          deny:
            - { pkg: github.com/hookharness/harness/install }
        bundle:
          files: ["${base-path}/bundle/**"]
          deny:
            - { pkg: github.com/hookharness/harness/install }
            - { pkg: github.com/hookharness/harness/adapters }
        hooks:
          files: ["${base-path}/hooks/**"]
          deny:
            - { pkg: github.com/hookharness/harness/install }
            - { pkg: github.com/hookharness/harness/adapters }
            - { pkg: github.com/hookharness/harness/bundle }
        settings:
          files: ["${base-path}/settings/**"]
          deny:
            - { pkg: github.com/hookharness/harness/install }
            - { pkg: github.com/hookharness/harness/adapters }
            - { pkg: github.com/hookharness/harness/bundle }
            - { pkg: github.com/hookharness/harness/hooks }
        stamp:
          files: ["${base-path}/stamp/**"]
          deny:
            - { pkg: github.com/hookharness/harness/install }
            - { pkg: github.com/hookharness/harness/adapters }
            - { pkg: github.com/hookharness/harness/bundle }
            - { pkg: github.com/hookharness/harness/hooks }
            - { pkg: github.com/hookharness/harness/settings }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: ^stamp/safefs/, linters: [forbidigo], text: safefs }
      - { path: ^cmd/, linters: [forbidigo], text: prints or exits }
      # A table of test cases reads best with one case on each line.
      - { path: _test\.go$, linters: [lll] }
      - { path: (_test\.go$|^tests/), linters: [forbidigo] }

formatters:
  enable: [gofmt, goimports]
