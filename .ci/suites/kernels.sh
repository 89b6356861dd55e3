#!/usr/bin/env bash
# The committed assembly is what the generator writes, and other processors still build.
set -euo pipefail

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
mkdir "$fresh/kernel"
cp -r internal/kernel/gen "$fresh/kernel/"
go run -C "$fresh/kernel/gen" . -out ../generated_amd64.s -stubs ../generated_amd64.go -pkg kernel
for file in generated_amd64.s generated_amd64.go; do
  diff -u "internal/kernel/$file" "$fresh/kernel/$file" || {
    echo "$file is stale: run go generate ./internal/kernel" >&2
    exit 1
  }
done

# avo hands out registers 16 to 31 when it runs short, and only AVX-512 has them.
if awk '/^TEXT/ { avx2 = /AVX2/ } avx2' internal/kernel/generated_amd64.s | grep -E '\b([XY](1[6-9]|[23][0-9])|[ZK][0-9]+)\b'; then
  echo "an AVX2 kernel uses an AVX-512 register" >&2
  exit 1
fi

GOARCH=arm64 go build ./internal/kernel
