version: 2
project_name: deadpan

before:
  hooks:
    - go build -o .cache/release/deadpan ./cmd/deadpan
    - sh -c 'cd .cache/release && for shell in bash zsh fish; do ./deadpan completion $shell > deadpan.$shell; done'
    - sh -c 'cd .cache/release && ./deadpan completion powershell > deadpan.ps1'

builds:
  - main: ./cmd/deadpan
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files:
      - "*.md"
      - LICENSE
      - docs
      - deploy
      - {src: .cache/release/deadpan.*, dst: completions, strip_parent: true}

checksum:
  name_template: checksums.txt

release:
  github: {owner: deadpan, name: deadpan}
