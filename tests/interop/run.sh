#!/usr/bin/env bash
# Runs CIRCL against the real server. Not a Bazel test, since Go downloads its modules.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
go=$(tools/env/install.sh go)/bin/go
buf=$(tools/env/install.sh tools)/bin/buf
./bazelw build //service:isokexd

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$buf" build --as-file-descriptor-set --output "$scratch/contract.binpb"

env -u GOROOT CGO_ENABLED=0 GOTOOLCHAIN=local "$go" test -C tests/interop -count=1 . "$@" \
  -args -server="$PWD/bazel-bin/service/isokexd" -contract="$scratch/contract.binpb"
