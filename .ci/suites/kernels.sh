#!/usr/bin/env bash
# The committed assembly is what the generator writes, and every form of the kernels gives the same records.
set -euo pipefail
source .ci/suites/support.bash
need qemu-aarch64 qemu-user
need jq

mkdir "$scratch/kernel"
cp -r internal/kernel/gen "$scratch/kernel/"
go run -C "$scratch/kernel/gen" . -out ../generated_amd64.s -stubs ../generated_amd64.go -pkg kernel
for file in generated_amd64.s generated_amd64.go; do
  diff -u "internal/kernel/$file" "$scratch/kernel/$file" || {
    echo "$file is stale: run go generate ./internal/kernel" >&2
    exit 1
  }
done

# avo hands out registers 16 to 31 when it runs short, and only AVX-512 has them.
if awk '/^TEXT/ { avx2 = /AVX2/ } avx2' internal/kernel/generated_amd64.s | grep -E '\b([XY](1[6-9]|[23][0-9])|[ZK][0-9]+)\b'; then
  echo "an AVX2 kernel uses an AVX-512 register" >&2
  exit 1
fi

GOARCH=arm64 go test -exec qemu-aarch64 ./internal/kernel
GOARCH=riscv64 go build ./internal/kernel

texts() {
  cat stream/demo/samples.txt
  [ -z "${DEADPAN_TEST_SHARED:-}" ] || zcat "$DEADPAN_TEST_SHARED"/data/{en/ordinary-dev,tamil/dev}.jsonl.gz | jq -r .text
}
texts | grep . >"$scratch/texts"
go build -o "$scratch/amd64" ./cmd/deadpan
GOARCH=arm64 go build -o "$scratch/arm64" ./cmd/deadpan
"$scratch/amd64" classify <"$scratch/texts" >"$scratch/records"
for other in "env GODEBUG=cpu.avx512f=off $scratch/amd64" "env GODEBUG=cpu.avx2=off $scratch/amd64" "qemu-aarch64 $scratch/arm64"; do
  $other classify <"$scratch/texts" | cmp - "$scratch/records" || fail "$other writes other records"
done
echo "All forms agree on $(wc -l <"$scratch/records") records."
