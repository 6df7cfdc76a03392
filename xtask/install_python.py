"""Install a Python version from conda-forge: `install_python.py VERSION DIRECTORY`."""

import asyncio
import sys

import rattler


async def install_python(version: str, directory: str) -> None:
    virtual_packages = rattler.VirtualPackage.detect()
    records = await rattler.solve(
        ["conda-forge"], [f"python={version}"], virtual_packages=virtual_packages
    )
    await rattler.install(records, directory, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_python(*sys.argv[1:]))
