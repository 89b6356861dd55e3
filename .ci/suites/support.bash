# Sourced by the suites that run the demo.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/deadpan
scratch=$(mktemp -d)
started=()
export CGO_ENABLED=0

finish() {
  if ((${#started[@]})); then
    kill "${started[@]}" 2>/dev/null || true
    wait
  fi
  rm -rf "$scratch"
}
trap finish EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# need PROGRAM [PACKAGE] installs a Debian package if the program is missing.
need() {
  command -v "$1" >/dev/null && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${2:-$1}" >/dev/null
}

# eventually COMMAND... tries for a minute.
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "$*"
    sleep 0.2
  done
}

page_matches() { curl -fsS "$1" | grep -E "$2"; }

# start_demo BINARY [FLAG...] runs the demo from an empty folder, and sets demo_url and demo_pid once it has labelled a tweet.
start_demo() {
  local folder
  folder=$(mktemp -d -p "$scratch")
  (cd "$folder" && exec "$1" demo --http 0 "${@:2}" >results 2>log) &
  demo_pid=$!
  started+=("$demo_pid")
  (eventually grep -q http:// "$folder/log") || fail "the demo said: $(cat "$folder/log")"
  demo_url=$(grep -om1 'http://[0-9.:]*' "$folder/log")
  eventually page_matches "$demo_url/metrics" 'outcome="labelled"\} [1-9]'
}
