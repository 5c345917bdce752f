#!/usr/bin/env bash
# Builds the node's root disk, and copies its kernel and busybox out, into the folder $1.
set -euo pipefail
out=$1
guest=$(dirname "$0")/guest
[[ $EUID == 0 ]] || { echo "Building the node's disk needs root." >&2; exit 2; }
mkdir -p "$out"
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
root=$scratch/root

micromamba create --yes --quiet --prefix "$scratch/conda" --override-channels --channel conda-forge kubernetes-server=1.34.3
# The cloud kernel has NVMe and ext4 built in, so it needs no initrd.
INITRD=No mmdebstrap --variant=essential \
  --include=systemd-sysv,dbus,udev,kmod,mount,iproute2,iptables,containerd,runc,containernetworking-plugins,busybox-static,linux-image-cloud-amd64 \
  bookworm "$root"
install "$scratch/conda/bin/kubelet" "$root/usr/local/bin/"
cp -r "$guest/." "$root/"
chroot "$root" systemctl enable kubelet.service containerd.service
cp "$root"/boot/vmlinuz-* "$out/kernel"
cp "$root/usr/bin/busybox" "$out/"
mke2fs -q -F -t ext4 -d "$root" "$out/root.tmp" 8G
mv "$out/root.tmp" "$out/root.ext4"
