#!/usr/bin/env bash
# Packs a project that deploys without compiling, for $GOOS and $GOARCH, and prints the archive's path.
#
# Usage: scripts/dist.sh [FOLDER]
set -euo pipefail

out=$(mkdir -p "${1:-dist}" && cd "${1:-dist}" && pwd)
cd "$(dirname "$0")/.."
exe=$(go env GOEXE)
archive=$out/caldera-$(go env GOOS)-$(go env GOARCH).tar.gz
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
project=$work/caldera
mkdir -p "$project/bin"

# These are Pulumi's own flags and build target, so a checkout that has deployed builds nothing again.
target=$(sed -n 's/^ *buildTarget: *//p' Pulumi.yaml)
go build -trimpath -ldflags '-w -s' -o "${target:?Pulumi.yaml has no runtime.options.buildTarget}" .
cp "$target" "$project/bin/program$exe"
go build -trimpath -ldflags '-w -s' -o "$project/bin/caldera$exe" ./cmd/caldera

# The archive holds no source, so it is no template either.
sed -e "s|^\( *\)buildTarget:.*|\1binary: bin/program$exe|" Pulumi.yaml |
  awk '/^[^ #]/ { skip = /^template:/ } !skip' >"$project/Pulumi.yaml"
# The samples are named one by one: a fork's own stacks stay out.
cp -R Pulumi.{aks,ovh,talos}.yaml caldera.schema.json README.md docs examples "$project"

tar -C "$work" -cf - caldera | gzip -1 >"$archive"
echo "$archive"
