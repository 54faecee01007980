# shellcheck shell=bash
# Shared by the scripts, which work from the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "$0: $*"
  exit 1
}

has() { command -v "$1" >/dev/null; }

# Runs a command, and shows what it wrote only if it fails.
quietly() {
  local log
  log=$("$@" 2>&1) || fail "$1 failed:"$'\n'"$log"
}

# Usage: install_packages GROUP...
# Installs what is missing from those groups of packages.txt.
install_packages() {
  local group package command missing=() as_root=()
  if ! has apt-get; then
    say "There is no apt-get here, so nothing is installed. See scripts/packages.txt for: $*"
    return
  fi
  while read -r group package command; do
    [[ -n $group && " $* " == *" $group "* ]] || continue
    if [[ -n $command ]] && has "$command"; then continue; fi
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done <scripts/packages.txt
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    has sudo || fail "packages are missing, and so is sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing missing packages with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One stale source should not stop an install that the others can serve.
  "${apt[@]}" update >&2 || say "Could not refresh every package list; trying with those at hand."
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
    fail "apt-get could not install: ${missing[*]}"
}

# Usage: configure FOLDER [MESON_OPTION...]
# Meson remembers options, so a folder is configured again only when they differ from last time.
configure() {
  local folder=$1 again=() log
  shift
  if [[ -f $folder/build.ninja ]]; then
    [[ $# == 0 || $(cat "$folder/script-options" 2>/dev/null) == "$*" ]] && return
    again=(--reconfigure)
  fi
  # The shared library is the engine compiled once more, and only an install needs it.
  log=$(meson setup "${again[@]}" "$folder" -Dshared=false "$@" 2>&1) || fail "Meson failed:"$'\n'"$log"
  echo "$*" >"$folder/script-options"
}

# Makes a missing library an error, so that no part goes untested without a word.
# shellcheck disable=SC2034
every_feature=(-Djson=enabled -Dxml=enabled -Drepl=enabled -Ddebugger=enabled)

# Usage: run_tests FOLDER [MESON_TEST_OPTION...]
run_tests() {
  local folder=$1 status=0
  shift
  ninja -C "$folder" >&2
  rm -f "$folder/meson-logs/testlog.json"
  meson test -C "$folder" --print-errorlogs "$@" || status=$?
  python3 scripts/count-tests.py "$folder/meson-logs/testlog.json"
  return "$status"
}
