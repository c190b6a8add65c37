#!/usr/bin/env bash
# Fails if the cloud or the cluster differs from a stack's state. It writes no state.
#
# Usage: scripts/drift.sh STACK
set -euo pipefail

# Without --run-program, the providers would sign in as they did in the last deploy.
exec pulumi refresh --preview-only --expect-no-changes --run-program --suppress-outputs --non-interactive \
  --stack "${1:?usage: scripts/drift.sh STACK}"
