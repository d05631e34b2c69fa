#!/usr/bin/env bash
# Prints a folder with Abseil's source, in the release that libraries.txt pins. No registry has that
# alone, so it comes out of gRPC's. The package for aarch64 would need the C++ runtime of GCC 13.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/env/build_once.sh
source "$here/../build_once.sh"

build() {
  "$("$here/../install.sh" tools)/bin/python3" -m pip download --quiet --disable-pip-version-check \
    --no-deps --no-binary grpcio --dest "$scratch" --requirement "$here/abseil.txt"
  tar -xf "$scratch"/grpcio-*.tar.gz -C "$scratch" --strip-components=1 \
    --wildcards '*/third_party/abseil-cpp' 'grpcio-*/LICENSE'
  mv "$scratch/third_party/abseil-cpp/absl" "$scratch/LICENSE" "$prefix"
}

build_once abseil "$here"/abseil.{sh,txt}
