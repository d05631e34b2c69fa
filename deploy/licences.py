"""Gathers the licence texts of what the packages hold besides isokex itself."""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

# Its package has only the exception to the GPL, outside the usual folder.
GCC_EXCEPTION = "share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION"
GCC_RUNTIMES = {"libgcc", "libstdcxx"}
UTF8_RANGE_HOLDERS = "Copyright (c) 2019 Yibo Cai\nCopyright 2022 Google LLC\n"


def _packages(prefix: Path, files: set[str]) -> list[dict[str, Any]]:
    records = (json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json"))
    return [package for package in records if not files.isdisjoint(package["files"])]


def _texts(package: dict[str, Any]) -> Path:
    """They are only in the installer's cache, which may have been cleaned."""
    folder = Path(package.get("extracted_package_dir") or "", "info/licenses")
    if not folder.is_dir():
        sys.exit(
            f"the licence of {package['name']} is gone from the package cache; delete the folder"
            " env of isokex's cache, so that the package is installed again"
        )
    return folder


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def copy_of_file(text: Path, folder: Path) -> None:
    """For a library that was built from its source."""
    _write(folder / "LICENSE", text.read_text())


def copy_of_packages(prefix: Path, files: set[str], target: Path) -> None:
    """For each conda package that installed one of the files under the prefix."""
    for package in _packages(prefix, files):
        folder = target / package["name"]
        identity = "-".join(package[part] for part in ("name", "version", "build"))
        _write(folder / "PACKAGE", f"{identity}: {package.get('license')}\n")
        if package["name"] in GCC_RUNTIMES:
            [binutils] = _packages(prefix, {"bin/x86_64-conda-linux-gnu-ld"})
            for text in [_texts(binutils) / "COPYING3", prefix / GCC_EXCEPTION]:
                shutil.copyfile(text, folder / text.name)
        else:
            shutil.copytree(_texts(package), folder, dirs_exist_ok=True)


def copy_of_bundled_code(prefix: Path, target: Path) -> None:
    """prometheus-cpp holds CivetWeb and protobuf utf8_range, both under the MIT licence."""
    comment = (prefix / "include/prometheus/civetweb.h").read_text().partition("*/")[0]
    civetweb = re.sub(r"(?m)^(/\*| \*) ?", "", comment).strip() + "\n"
    _write(target / "civetweb/LICENSE", civetweb)
    terms = civetweb[civetweb.index("Permission is hereby granted") :]
    _write(target / "utf8_range/LICENSE", f"{UTF8_RANGE_HOLDERS}\n{terms}")


def copy_of_glibc(target: Path) -> None:
    """From where Debian and its kin keep them, or else Fedora and its kin."""
    debian = Path("/usr/share/doc/libc6/copyright")
    if debian.is_file():
        named = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", debian.read_text())
        texts = [debian, *map(Path, set(named))]
    else:
        texts = list(Path("/usr/share/licenses/glibc").glob("*"))
    if not texts:
        sys.exit("the image holds this machine's glibc, whose licence is not under /usr/share")
    (target / "glibc").mkdir()
    for text in texts:
        shutil.copy(text, target / "glibc")
