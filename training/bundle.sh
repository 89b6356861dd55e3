#!/usr/bin/env bash
# Rebuilds every model in the binary. Run it again to resume.
#
#   training/bundle.sh DATA WORK
#
# DATA holds en/, tamil/ and malayalam/. WORK keeps the teacher, its checkpoint
# and its scores. The encoder is downloaded from Hugging Face.
set -euo pipefail
data=$(realpath "${1:?name the folder that holds en/, tamil/ and malayalam/}")
work=$(realpath "${2:?name a folder to work in}")
cd "$(dirname "$0")/.."
mkdir -p "$work"
go build -o "$work/deadpan" ./cmd/deadpan

# train FILE "SETTING..." FLAG... does nothing if FILE exists.
train() {
  local settings
  read -ra settings <<<"$2"
  [ -f "$1" ] || "$work/deadpan" train --out "$1" "${settings[@]/#/--set=}" "${@:3}"
}

encoder=distilbert/distilroberta-base
english=(--data "$data/en/train.jsonl.gz" --dev "$data/en/dev.jsonl.gz"
  --unlabelled "$data/en/unlabelled.jsonl.gz" --ordinary "$data/en/ordinary-dev.jsonl.gz")
passes=isarcasmeval:3,ghosh2017:1,dubey2019:0.35,sign2017:0.25,ak2017:0.2,pan19-human:0.07

train "$work/teacher.model" "encoder=$encoder examples=120000 frozen=1 rate=6e-5 max-tokens=64 weak-share=0.15 passes=$passes" \
  --recipe transformer --checkpoint "$work/teacher.checkpoint" "${english[@]}"
train "$work/en.model" "encoder=$encoder dropout=0.1 word-dropout=0.05" \
  --teacher "$work/teacher.model" --teacher-cache "$work/teacher.scores" --teacher-limit 280000 "${english[@]}"

small="words=3000 dim=32 filters=128 rate=0.005 dropout=0.5 word-dropout=0.3 gram-bits=20 gram-rate=0.2"
train "$work/ta.model" "$small" --lang ta --data "$data/tamil/train.jsonl.gz"
train "$work/ml.model" "$small" --lang ml --data "$data/malayalam/train.jsonl.gz"

cp "$work"/{en,ta,ml}.model internal/bundled/
go run ./training/language -data "$data"
