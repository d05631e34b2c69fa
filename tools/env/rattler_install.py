"""Installs conda-forge packages into a prefix, for machines without micromamba."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str, pins: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"], pins, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
    # The library's worker threads can crash the interpreter while it shuts down.
    os._exit(0)
