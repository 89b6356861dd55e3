#!/usr/bin/env bash
# Headless Chromium uses the demo's page.
set -euo pipefail
source .ci/suites/support.bash
need chromium
need npm

tests=stream/web/dashboard/browser
mkdir -p "$cache/browser"
cp "$tests/package.json" "$cache/browser/"
npm install --prefix "$cache/browser" --silent --no-audit --no-fund --ignore-scripts
go build -o "$scratch/deadpan" ./cmd/deadpan
BINARY=$scratch/deadpan CHROMIUM=$(command -v chromium) NODE_PATH=$cache/browser/node_modules \
  node --test --test-reporter spec "$tests/page.test.js"
