# shellcheck shell=bash
# Sourced by the deployment checks.
set -euo pipefail
# shellcheck source=tools/lib/toolchain.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/lib/toolchain.sh"
use_toolchain
PATH=$PATH:$(environment "$root/tests/deploy/environment.yml" "the deployment checks' programs (once)")/bin
cd "$root"

work=$(mktemp -d)
# Commands to run at the end, last first.
cleanups=("rm -rf '$work'")
at_exit() { cleanups=("$1" "${cleanups[@]}"); }
clean_up() {
  local command
  for command in "${cleanups[@]}"; do eval "$command" || true; done
}
trap clean_up EXIT

step() { echo "== $*"; }
fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# says PATTERN CMD...: succeeds if CMD does, and prints something that matches.
says() {
  local output
  output=$("${@:2}" 2>&1) && grep -qE -- "$1" <<<"$output" && return
  echo "$output" >"$work/last"
  return 1
}
expect() { says "$@" || fail "${*:2} did not say $1: $(<"$work/last")"; }

# eventually SECONDS CMD...
eventually() {
  local end=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < end)) || fail "${*:2}, for $1 s: $(cat "$work/last" 2>/dev/null)"
    sleep 2
  done
}
