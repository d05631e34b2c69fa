"""Installs conda-forge packages into a prefix, for machines without micromamba."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str, platform: rattler.Platform, pins: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        pins,
        platforms=[platform, "noarch"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, platform=platform, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], rattler.Platform(sys.argv[2]), sys.argv[3:]))
    # The library's worker threads can crash the interpreter while it shuts down.
    os._exit(0)
