#!/usr/bin/env bash
# Previews a stack, and keeps the summary as one comment on a pull request, updated in place.
# It fails if the preview does, once the comment says so.
#
# Usage: GITHUB_REPOSITORY=owner/name GH_TOKEN=... scripts/preview.sh STACK PULL_REQUEST_NUMBER
set -euo pipefail

stack=${1:?usage: scripts/preview.sh STACK PULL_REQUEST_NUMBER}
number=${2:?usage: scripts/preview.sh STACK PULL_REQUEST_NUMBER}
if [[ ! $stack =~ ^[A-Za-z0-9._/-]+$ ]]; then
  echo "A stack's name holds only letters, digits and . _ - /; correct the variable CALDERA_STACKS." >&2
  exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
marker="<!-- caldera preview of $stack -->"
status=0

# The program has no use for the token that writes comments.
# A preview throws its checkpoints away, and making them takes minutes for a large stack.
env -u GH_TOKEN PULUMI_SKIP_CHECKPOINTS=true pulumi preview --json --non-interactive --stack "$stack" >"$work/preview.json" || status=1
{
  printf '%s\n## Stack %s\n\n' "$marker" "\`$stack\`"
  caldera summary "$work/preview.json" || status=1
} >"$work/comment.md"
cat "$work/comment.md" >>"${GITHUB_STEP_SUMMARY:-/dev/stdout}"

# Anyone can write the marker, so only the workflow's own comments count.
issues="repos/$GITHUB_REPOSITORY/issues"
id=$(gh api --paginate "$issues/$number/comments" | jq --slurp --arg marker "$marker" \
  'first(.[][] | select(.user.login == "github-actions[bot]" and (.body | startswith($marker))) | .id)')
if [[ -n $id ]]; then
  gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$work/comment.md"
else
  gh api --silent --method POST "$issues/$number/comments" --field "body=@$work/comment.md"
fi

exit "$status"
