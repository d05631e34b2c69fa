#!/usr/bin/env bash
# Runs a program for aarch64 under qemu, with the glibc that it is built for, and any other as it is.
set -euo pipefail

# This byte of an ELF header names the CPU.
if (($(od -An -tu1 -j18 -N1 "$1") != 183)); then exec "$@"; fi
exec qemu-aarch64 -L "{prefix}/aarch64-conda-linux-gnu/sysroot" "$@"
