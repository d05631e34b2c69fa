"""Writes an image as an OCI archive, laid out as `docker save` does so that any engine loads it."""

import hashlib
import io
import json
import tarfile
from pathlib import Path
from typing import Any

OCI = "application/vnd.oci.image"


def write_archive(folder: Path, name: str, target: Path) -> None:
    """`folder` holds the image in buildah's `dir:` transport, uncompressed."""
    files: dict[str, bytes] = {}

    def add_blob(kind: str, content: bytes) -> dict[str, Any]:
        digest = hashlib.sha256(content).hexdigest()
        files[f"blobs/sha256/{digest}"] = content
        return {"mediaType": f"{OCI}.{kind}", "digest": f"sha256:{digest}", "size": len(content)}

    def built(blob: dict[str, Any]) -> bytes:
        return (folder / str(blob["digest"]).partition(":")[2]).read_bytes()

    def encode(value: object) -> bytes:
        return json.dumps(value).encode()

    source = json.loads((folder / "manifest.json").read_text())
    # OCI reserves the field Healthcheck of Docker's configuration, which is otherwise its own.
    config = add_blob("config.v1+json", built(source["config"]))
    layers = [add_blob("layer.v1.tar", built(layer)) for layer in source["layers"]]
    config_path, *layer_paths = files
    manifest = {"schemaVersion": 2, "mediaType": f"{OCI}.manifest.v1+json"}
    entry = add_blob("manifest.v1+json", encode(manifest | {"config": config, "layers": layers}))
    entry["annotations"] = {
        "io.containerd.image.name": name,
        "org.opencontainers.image.ref.name": name,
    }
    files["oci-layout"] = encode({"imageLayoutVersion": "1.0.0"})
    files["index.json"] = encode({"schemaVersion": 2, "manifests": [entry]})
    files["manifest.json"] = encode(
        [{"Config": config_path, "RepoTags": [name], "Layers": layer_paths}]
    )
    with tarfile.open(target, "w") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
