"""Packs isokexd, isokex and libisokex with their libraries. Bazel runs it: see BUILD."""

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
import manuals
from oci_archive import write_archive

PROGRAMS = [Path("service/isokexd"), Path("cli/isokex")]
C_LIBRARY = Path("library/c/libisokex.so.1")
LIBRARY_FOLDER = "lib/isokex"
PKG_CONFIG = """prefix=${{pcfiledir}}/../..

Name: isokex
Description: Isogeny and post-quantum key exchange
Version: {version}
Cflags: -I${{prefix}}/include
Libs: -L${{prefix}}/lib -Wl,-rpath,${{prefix}}/lib -lisokex
"""
CPU = os.environ["ISOKEX_CPU"]
LICENCE_FOLDER = "share/isokex/licences"
# A manylinux tag promises a C++ runtime too. For GLIBCXX_3.4.N, this gives the first 2.M that does.
GLIBC_BESIDE_RUNTIME = {29: 34, 30: 35, 31: 39, 32: 39, 33: 39}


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


def bundle(
    binaries: dict[Path, Path], folder: Path, texts: Path, left_out: tuple[str, ...] = ()
) -> None:
    """Copies each binary to its place, and the libraries that it loads into the folder."""
    prefix = environment("libraries")
    patchelf = environment("packaging") / "bin/patchelf"
    loaded = loaded_libraries(binaries)
    own = [
        path
        for path in loaded
        if path.resolve().is_relative_to(prefix) and not path.name.startswith(left_out)
    ]
    copies = [copy(source, target) for source, target in binaries.items()]
    libraries = [copy(path, folder / path.name) for path in own]
    subprocess.run([prefix / "bin/strip", "--strip-unneeded", *copies, *libraries], check=True)
    for file in copies:
        search_path = f"$ORIGIN/{os.path.relpath(folder, file.parent)}"
        subprocess.run([patchelf, "--force-rpath", "--set-rpath", search_path, file], check=True)
    for file in [*copies, *libraries]:
        erase_build_path(file, prefix)
    licences.copy_of_packages(prefix, {f"lib/{library.name}" for library in own}, texts)
    copy_common_licences(texts)


def copy_common_licences(texts: Path) -> None:
    """Every binary of ours has these linked into it."""
    licences.copy_of_file(Path(f"external/aws_lc_{CPU}/LICENSE"), texts / "aws-lc")
    licences.copy_of_packages(environment("libraries"), {"include/nlohmann/json.hpp"}, texts)


def stage_programs(root: Path) -> None:
    """Lays out programs that need nothing of the system but glibc."""
    prefix, texts = environment("libraries"), root / LICENCE_FOLDER
    bundle({path: root / "bin" / path.name for path in PROGRAMS}, root / LIBRARY_FOLDER, texts)
    licences.copy_of_packages(environment("cli11"), {"include/CLI/CLI.hpp"}, texts)
    licences.copy_of_packages(environment("jwt_cpp"), {"include/jwt-cpp/jwt.h"}, texts)
    licences.copy_of_bundled_code(prefix, texts)


def stage_library(target: Path, folder: Path, texts: Path, left_out: tuple[str, ...] = ()) -> None:
    prefix = environment("libraries")
    licences.copy_of_packages(prefix, {"lib/libgcc_s.so.1", "lib/libstdc++.so.6"}, texts)
    if CPU == "aarch64":
        # It has all its libraries linked into it.
        copy(C_LIBRARY, target)
        subprocess.run([prefix / "bin/llvm-strip", "--strip-unneeded", target], check=True)
        copy_common_licences(texts)
        licences.copy_of_file(Path("external/aarch64/abseil/LICENSE"), texts / "abseil")
        licences.copy_of_file(Path("external/aarch64_openssl/LICENSE.txt"), texts / "openssl")
        return
    bundle({C_LIBRARY: target}, folder, texts, left_out)
    # This is linked into it, as the C++ runtime is.
    openssl = environment("static_openssl")
    erase_build_path(target, openssl)
    licences.copy_of_packages(openssl, {"lib/libcrypto.a"}, texts)


def stage_everything(root: Path) -> None:
    stage_library(root / "lib" / C_LIBRARY.name, root / LIBRARY_FOLDER, root / LICENCE_FOLDER)
    (root / "lib/libisokex.so").symlink_to(C_LIBRARY.name)
    contract = "proto/isokex/v1/key_exchange.proto"
    texts = {
        "include/isokex.h": Path("library/c/isokex.h").read_text(),
        f"share/isokex/{contract}": Path(contract).read_text(),
        "lib/pkgconfig/isokex.pc": PKG_CONFIG.format(version=version()),
    }
    if CPU == "x86_64":
        stage_programs(root)
        texts |= manuals.pages(root / "bin", version())
        # age finds its plugin by this name, under which the command speaks age's protocol.
        (root / "bin/age-plugin-isokex").symlink_to("isokex")
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def stage_for_python(root: Path) -> None:
    # Other modules of the process must go on finding the system's C++ library.
    stage_library(
        root / C_LIBRARY.name, root, root / "licences", left_out=("libstdc++", "libgcc_s")
    )
    (root / "PLATFORM").write_text(platform_tag(root.glob("*.so*")))


def platform_tag(libraries: Iterable[Path]) -> str:
    """Names the oldest manylinux whose C and C++ libraries have every symbol that these need."""
    readelf = environment("libraries") / "bin/llvm-readelf"
    needs = subprocess.check_output([readelf, "--version-info", *libraries], text=True)
    glibc = max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs)))
    if runtimes := re.findall(r"GLIBCXX_3\.4\.(\d+)", needs):
        runtime = max(map(int, runtimes))
        if runtime not in GLIBC_BESIDE_RUNTIME:
            sys.exit(f"GLIBCXX_3.4.{runtime} needs a row in GLIBC_BESIDE_RUNTIME")
        glibc = max(glibc, GLIBC_BESIDE_RUNTIME[runtime])
    return f"manylinux_2_{glibc}_{CPU}"


def version() -> str:
    header = Path(os.environ["BUILD_WORKSPACE_DIRECTORY"], "base/version.h").read_text()
    return str(re.findall(r'kVersion = "(.+)"', header)[0])


def install(root: Path, prefix: Path) -> None:
    for file in root.rglob("*"):
        if file.is_file():
            target = prefix / file.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            # Writing into a file would crash a server that runs from it.
            target.unlink(missing_ok=True)
            shutil.copy(file, target, follow_symlinks=False)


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
    name = f"localhost/isokex:{version()}"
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
    if kind == "image" and CPU != "x86_64":
        sys.exit("the image holds the server and the command, which are built only for x86-64")
    target = Path(os.environ["BUILD_WORKING_DIRECTORY"], arguments[0])
    os.umask(0o022)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root").resolve()
        stage, pack = {
            "image": (stage_programs, image),
            "install": (stage_everything, install),
            "native": (stage_for_python, install),
            "tarball": (stage_everything, tarball),
        }[kind]
        stage(root)
        pack(root, target)
    print(f"wrote {target}")


if __name__ == "__main__":
    try:
        main(sys.argv[1], sys.argv[2:])
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{sys.argv[1]}: {error}")
