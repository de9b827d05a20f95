version: 2
project_name: harness

before:
  hooks:
    - .ci/generate

builds:
  - main: ./cmd/harness
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - { src: .generated/completions/*, dst: completions, strip_parent: true }
      - { src: .generated/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: Installs hooks into coding agents, and warns when they no longer match their source
    homepage: https://github.com/hookharness/harness
    maintainer: The harness project
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - { src: .generated/completions/harness.bash, dst: /usr/share/bash-completion/completions/harness }
      - { src: .generated/completions/harness.fish, dst: /usr/share/fish/vendor_completions.d/harness.fish }
      - { src: .generated/completions/harness.zsh, dst: /usr/share/zsh/vendor-completions/_harness, packager: deb }
      - { src: .generated/completions/harness.zsh, dst: /usr/share/zsh/site-functions/_harness, packager: rpm }
      - { src: .generated/man/*, dst: /usr/share/man/man1/ }
      - { src: LICENSE, dst: /usr/share/doc/harness/copyright }

checksum:
  name_template: checksums.txt

changelog:
  use: git
