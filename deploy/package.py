"""Packs isokexd and isokex with their libraries. Bazel runs it: see BUILD."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

import licences
from oci_archive import write_archive

PROGRAMS = [Path("service/isokexd"), Path("cli/isokex")]
LIBRARY_FOLDER = "lib/isokex"
LICENCE_FOLDER = "share/isokex/licences"


def environment(name: str) -> Path:
    install = Path(os.environ["BUILD_WORKSPACE_DIRECTORY"], "tools/env/install.sh")
    return Path(subprocess.check_output([install, name], text=True).strip()).resolve()


def loaded_libraries(programs: Iterable[Path]) -> set[Path]:
    listing = subprocess.check_output(["ldd", *programs], text=True, env={"PATH": os.defpath})
    return {Path(path) for path in re.findall(r"(?m)^\t(?:\S+ => )?(/.*) \(0x", listing)}


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    target.chmod(0o755)
    return target


def erase_build_path(file: Path, prefix: Path) -> None:
    """Libraries look for modules, settings and authorities where they were installed.

    On another machine anyone might own that path. Nothing can exist below /dev/null.
    """
    path = os.fsencode(prefix)
    file.write_bytes(file.read_bytes().replace(path, b"/dev/null".ljust(len(path), b"/")))


def stage(root: Path) -> None:
    """Lays out programs that need nothing of the system but glibc."""
    prefix = environment("libraries")
    patchelf = environment("packaging") / "bin/patchelf"
    own = [path for path in loaded_libraries(PROGRAMS) if path.resolve().is_relative_to(prefix)]
    programs = [copy(path, root / "bin" / path.name) for path in PROGRAMS]
    libraries = [copy(path, root / LIBRARY_FOLDER / path.name) for path in own]
    subprocess.run([prefix / "bin/strip", "--strip-unneeded", *programs, *libraries], check=True)
    search_path = ["--force-rpath", "--set-rpath", f"$ORIGIN/../{LIBRARY_FOLDER}"]
    subprocess.run([patchelf, *search_path, *programs], check=True)
    for file in [*programs, *libraries]:
        erase_build_path(file, prefix)
    texts = root / LICENCE_FOLDER
    files = {f"lib/{library.name}" for library in own} | {"include/nlohmann/json.hpp"}
    licences.copy_of_packages(prefix, files, texts)
    licences.copy_of_packages(environment("cli11"), {"include/CLI/CLI.hpp"}, texts)
    licences.copy_of_bundled_code(prefix, texts)


def install(root: Path, prefix: Path) -> None:
    for file in root.rglob("*"):
        if file.is_file():
            target = prefix / file.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            # Writing into a file would crash a server that runs from it.
            target.unlink(missing_ok=True)
            shutil.copy(file, target)


def tarball(root: Path, target: Path) -> None:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(target, "w:gz", compresslevel=6) as archive:
        archive.add(root, "isokex", filter=anonymous)


def image(root: Path, target: Path) -> None:
    if shutil.which("buildah") is None:
        sys.exit("the image needs buildah (Debian: apt install buildah)")
    for library in loaded_libraries((root / "bin").iterdir()):
        if not library.resolve().is_relative_to(root):
            copy(library, root / library.relative_to("/"))
    licences.copy_of_glibc(root / LICENCE_FOLDER)
    version = subprocess.check_output([root / "bin/isokex", "--version"], text=True).split()[1]
    name = f"localhost/isokex:{version}"
    scratch = root.parent
    recipe = shutil.copy("deploy/Containerfile", scratch)
    store = [f"--root={scratch}/store", f"--runroot={scratch}/run", "--storage-driver=vfs"]
    # Only in Docker's format does buildah keep the health check.
    build = ["bud", "--quiet", "--isolation=chroot", "--pull-never", "--format=docker"]
    subprocess.run(["buildah", *store, *build, "-t", name, "-f", recipe, scratch], check=True)
    push = ["push", "--quiet", "--disable-compression", name, f"dir:{scratch}/blobs"]
    subprocess.run(["buildah", *store, *push], check=True)
    write_archive(scratch / "blobs", name, target)
    print(name)


def main(kind: str, arguments: list[str]) -> None:
    if len(arguments) != 1 or arguments[0].startswith("-"):
        sys.exit(
            f"usage: ./bazelw run //deploy:{kind} -- {'PREFIX' if kind == 'install' else 'FILE'}"
        )
    target = Path(os.environ["BUILD_WORKING_DIRECTORY"], arguments[0])
    os.umask(0o022)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root").resolve()
        stage(root)
        {"install": install, "tarball": tarball, "image": image}[kind](root, target)
    print(f"wrote {target}")


if __name__ == "__main__":
    try:
        main(sys.argv[1], sys.argv[2:])
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{sys.argv[1]}: {error}")
