#!/usr/bin/env bash
# Usage, from the top of the tree: tests/release/contract_test.sh BUF
# Fails if the contract in proto/ would break a client of any release.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Bazel hands a test its files as links, which buf does not follow.
cp --recursive --dereference buf.yaml proto "$scratch"
for released in tests/release/*/contract.json; do
  BUF_CACHE_DIR=$scratch/cache "$1" breaking "$scratch" --against "$released"
done
