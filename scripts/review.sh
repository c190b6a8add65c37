#!/usr/bin/env bash
# Reviews the stack files in this folder against a base commit, offline.
# Annotations go to standard output, and the report to the job's summary.
#
# Usage: scripts/review.sh BASE
set -euo pipefail
shopt -s nullglob

base=$(git rev-parse --verify "${1:?usage: scripts/review.sh BASE}^{commit}")
report=${GITHUB_STEP_SUMMARY:-/dev/stdout}
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT
status=0

# The base's Pulumi.yaml comes along: names are derived from the project's.
git ls-tree -z --name-only "$base" | while IFS= read -r -d '' file; do
  case $file in Pulumi.*yaml) git show "$base:./$file" >"$old/$file" ;; esac
done

# A file's name is the pull request's text, so only plain characters reach the report.
heading() { printf '\n## Stack %s\n\n' "$(basename "$1" .yaml | cut -d. -f2- | tr -c 'A-Za-z0-9._\n-' '?')"; }

review() {
  local file=$1
  if [[ ! -f $old/$file ]]; then
    echo "This stack is new."
  elif ! caldera check "$old/$file" >/dev/null 2>&1; then
    echo "The base's version has errors, so it is not compared. A preview still judges against what is deployed."
  else
    caldera diff --markdown "$old/$file" "$file" || status=1
  fi
  printf '\n<details><summary>Plan</summary>\n\n'
  caldera plan --markdown "$file" || status=1
  printf '\n</details>\n'
}

for file in Pulumi.*.yaml; do
  [[ $file != *.deploy.yaml ]] || continue
  if ! caldera check --github "$file"; then
    status=1
  elif caldera check "$old/$file" >/dev/null 2>&1; then
    caldera diff --github "$old/$file" "$file" || status=1
  fi
  { heading "$file" && review "$file"; } >>"$report"
done

for file in "$old"/Pulumi.*.yaml; do
  [[ ! -f ${file##*/} && $file != *.deploy.yaml ]] || continue
  {
    heading "$file"
    echo "Its file is gone, which destroys nothing. If the stack is deployed, destroy it first."
  } >>"$report"
done

exit "$status"
