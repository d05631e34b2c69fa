#!/usr/bin/env bash
# Runs cluster_test.py, as root, in namespaces of its own: nothing that it starts can be reached
# from outside, or outlives it.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
if [[ ${1-} == --inside ]]; then
  ip link set lo up
  mount --make-rshared /
  for folder in /run /var/log; do mount -t tmpfs none "$folder"; done
  # The kubelet would change these for the whole machine.
  for setting in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops \
    kernel/keys/root_maxkeys kernel/keys/root_maxbytes; do
    cat "/proc/sys/$setting" >"/run/${setting##*/}"
    mount --bind "/run/${setting##*/}" "/proc/sys/$setting"
  done
  cp /etc/hosts /run/hosts
  mount --bind /run/hosts /etc/hosts
  # Not exec: this shell is process 1 here, and must reap the orphans.
  "${@:2}"
  exit
fi

tools/apt_install.sh buildah containerd containernetworking-plugins docker.io iproute2 iptables runc
for environment in node shipping; do tools/env/install.sh "$environment" >/dev/null; done
./bazelw build //cli:isokex
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
./bazelw run //deploy:image -- "$scratch/image.tar"
export ISOKEX_IMAGE=$scratch/image.tar
unshare --net --mount --pid --fork --kill-child --mount-proc \
  "$0" --inside "$(tests/python.sh)" -B -m unittest --verbose tests/deploy/cluster_test.py "$@"
