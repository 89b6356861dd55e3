#!/usr/bin/env bash
# Times every interface beside its peers, and prints the tables of the docs.
#
#   bench/run.sh SHARED [PART...]
#
# SHARED holds data/ and formats/. The default parts are fasttext, accuracy,
# commands, formats, api and kafka. The part cascade needs a transformer's model
# file in TEACHER. Needs Linux and Python 3. fastText comes from the PATH, or
# else from conda-forge through micromamba.
set -euo pipefail
shared=$(realpath "${1:?name the folder that holds data/ and formats/}")
shift
cd "$(dirname "$0")/.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/deadpan
deadpan=$cache/bench/deadpan
mkdir -p "$cache/bench"
CGO_ENABLED=0 go build -o "$deadpan" ./cmd/deadpan

speed() {
  local python=$cache/bench/venv/bin/python
  PATH=$PATH:$cache/fasttext/bin
  command -v fasttext >/dev/null || micromamba create -y -q -p "$cache/fasttext" -c conda-forge fasttext
  [ -x "$python" ] || python3 -m venv "$cache/bench/venv"
  "$python" -m pip install -q --disable-pip-version-check -r bench/speed/requirements.txt
  "$python" bench/speed/main.py "$@" --data "$shared/data" --work "$cache/bench" --deadpan "$deadpan"
}

[ $# -gt 0 ] || set -- fasttext accuracy commands formats api kafka
for part; do
  case $part in
  fasttext | accuracy | commands) speed "$part" ;;
  cascade) speed cascade --teacher "${TEACHER:?set TEACHER to the absolute path of a model file}" ;;
  formats) go run ./bench/formats "$deadpan" "$shared/data/en/unlabelled.jsonl.gz" "$shared/formats/v1_stream/archive_grab_2017.jsonl" ;;
  api) DEADPAN_TEST_SHARED=$shared go test ./detector ./stream/web/api -p 1 -run '^$' -bench Classify -count 3 ;;
  kafka) bench/kafka/run.sh "$shared" ;;
  *)
    echo "unknown part: $part" >&2
    exit 2
    ;;
  esac
done
