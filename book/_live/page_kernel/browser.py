"""Configure `companion` and its dependencies for Pyodide."""

import gc
import logging
import sys
import sysconfig
from pathlib import Path
from types import ModuleType
from typing import Any


def free_extension_files() -> None:
    """Empty the files of the extension modules, which loadPackage has already linked.

    They take 75 MB of the in-memory file system, and dlopen would copy each again.
    """
    for path in Path(sysconfig.get_path("purelib")).rglob("*.so"):
        path.write_bytes(b"")


def configure_libraries() -> None:
    """Apply the settings that must precede the first import of each library."""
    gc.set_threshold(50_000)  # imports allocate many objects, and few become garbage
    # Pyodide has no time zone database, so dateutil would unpack its own on each start.
    time_zones = Path("/usr/share/zoneinfo")
    time_zones.parent.mkdir(parents=True, exist_ok=True)
    time_zones.symlink_to(Path(sysconfig.get_path("purelib"), "pytz", "zoneinfo"))
    # Matplotlib rebuilds its font list in each new worker, and would warn of that.
    logging.getLogger("matplotlib.font_manager").addFilter(
        lambda record: "building the font cache" not in record.getMessage()
    )
    # rdata imports lzma, which is not among the pinned packages, and uses it only for
    # xz files, which no study has. pandas is imported first as it would use the stub.
    import pandas  # noqa: F401

    sys.modules["lzma"] = ModuleType("lzma")


def connect_datasets(store: Any) -> None:
    """Make `companion.datasets` read from `store`, a DatasetStore of datasets.js."""
    from companion import datasets

    def copy_from_store(urls: list[str], sha256: str, path: Path) -> None:
        content = store.read(path.name)
        if isinstance(content, str):
            raise OSError(f"{content}\nCheck your connection, then press Run again.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.to_bytes())

    datasets.set_downloader(copy_from_store)
