#!/usr/bin/env bash
# From a clone of the last commit: a release archive and go install each run the demo, and another module can use the detector.
set -euo pipefail
source .ci/suites/support.bash
need curl

PATH=$PATH:$cache/goreleaser/bin
command -v goreleaser >/dev/null || micromamba create -qy -p "$cache/goreleaser" -c conda-forge goreleaser

module=$(go list -m)
clone=$scratch/clone
git clone -q "file://$PWD" "$clone"
cd "$clone"

runs_the_demo() {
  "$1" --version | grep -E '^deadpan version v[0-9]' || fail "$1 does not know its version"
  start_demo "$1"
  eventually page_matches "$demo_url/api/view" '"held":[1-9]'
  page_matches "$demo_url/vendor/uPlot.iife.min.js" uPlot >/dev/null
  kill "$demo_pid"
  wait "$demo_pid" || fail "$1 did not stop cleanly"
}

GOBIN=$scratch/installed go install -buildvcs=true ./cmd/deadpan

# Only this machine's target, and without -trimpath, so that the packages compiled above are reused.
sed -E "s/^( *goos:) \[.*/\1 [$(go env GOOS)]/; s/^( *goarch:) \[.*/\1 [$(go env GOARCH)]/; /-trimpath/d" .goreleaser.yaml >"$scratch/goreleaser.yaml"
goreleaser release --snapshot --config "$scratch/goreleaser.yaml"
mkdir "$scratch/unpacked"
tar -xzf dist/*.tar.gz -C "$scratch/unpacked" --strip-components 1
(cd "$scratch/unpacked" && ls LICENSE docs/releases.md completions/deadpan.{bash,zsh,fish,ps1} deploy/prometheus/alerts.yml >/dev/null)
! ldd "$scratch/unpacked/deadpan" >/dev/null 2>&1 || fail "the binary is not static"

mkdir "$scratch/importer"
cd "$scratch/importer"
cat >main.go <<GO
package main

import (
	"fmt"

	"$module/detector"
)

func main() {
	d, err := detector.Load(detector.Options{})
	if err != nil {
		panic(err)
	}
	result := d.Classify("I just love waiting 6 hours at the airport #sarcasm")
	fmt.Println(result.Label, result.Route, result.Scored)
}
GO
go mod init example.com/importer
go mod edit -require "$module@v0.0.0" -replace "$module=$clone"
[ "$(go run -mod=mod .)" = "sarcastic numeric true" ] || fail "the importer's answer is wrong"
go list -deps . >packages
! grep -E 'kafka|franz-go|gorgonia' packages || fail "the detector compiles Kafka or gorgonia"

rm -rf "$clone" # the binaries need nothing from it
runs_the_demo "$scratch/installed/deadpan"
runs_the_demo "$scratch/unpacked/deadpan"
