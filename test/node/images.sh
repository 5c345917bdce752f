#!/usr/bin/env bash
# Writes the node's images as archives into $1/images. $1 has the programs, and $2 is the controller's OCI layout.
set -euo pipefail
programs=$1
out=$1/images
mkdir -p "$out"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# image NAME ENTRYPOINT packs the folder $scratch/NAME. Its variables keep Prow from asking a cloud for credentials.
image() (
  cd "$scratch"
  mkdir -m 1777 "$1/tmp"
  tar -C "$1" -cf layer.tar .
  cat >config.json <<END
{"os": "linux", "architecture": "amd64", "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum layer.tar | cut -d' ' -f1)"]},
 "config": {"Entrypoint": $2, "Env": ["PATH=/bin", "STORAGE_EMULATOR_HOST=127.0.0.1:1", "GCE_METADATA_HOST=127.0.0.1:1", "AWS_EC2_METADATA_DISABLED=true"]}}
END
  echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"lab.invalid/$1:lab\"], \"Layers\": [\"layer.tar\"]}]" >manifest.json
  tar -cf "$out/$1.tar" manifest.json config.json layer.tar
)

for utility in entrypoint initupload sidecar; do
  install -D "$programs/$utility" "$scratch/$utility/bin/$utility"
  image "$utility" "[\"/bin/$utility\"]"
done
install -D "$programs/busybox" "$scratch/busybox/bin/busybox"
for applet in sh sleep touch test fallocate dd; do ln -s busybox "$scratch/busybox/bin/$applet"; done
# It is also each pod's sandbox.
image busybox '["/bin/sleep", "1000000"]'
tar -C "$2" -cf "$out/controller.tar" .
