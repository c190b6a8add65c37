#!/usr/bin/env bash
# Usage: with-tools.sh TOOL... -- COMMAND...
# Runs COMMAND with each TOOL on PATH. One that is missing comes from conda-forge, into the rehearsal's cache.
set -euo pipefail

package_of() {
  case $1 in
    golangci-lint) echo golangci-lint=2.12.2 ;;
    checkov) echo checkov=3.2.489 ;;
    *) echo "$1" ;;
  esac
}

cache=${CALDERA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/caldera}/checkers
while [[ $1 != -- ]]; do
  tool=$1 package=$(package_of "$1")
  shift
  command -v "$tool" >/dev/null && continue
  home=$cache/${package/=/-}
  if [[ ! -e $home/only/$tool ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "install $package, or micromamba, with which this script does it" >&2
      exit 1
    fi
    echo "installing $package from conda-forge" >&2
    micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$home" "$package" >&2
    # The tool alone goes on PATH, and not the Go or Python that came with it.
    mkdir -p "$home/only"
    ln -sf "../bin/$tool" "$home/only/$tool"
  fi
  PATH=$home/only:$PATH
done
shift
exec "$@"
