"""Make Python write .pyc files that stay valid from one page load to the next."""

import os
import sys
import sysconfig
import zlib


def enable_bytecode_cache(cache_directory: str, build_id: str) -> None:
    """Cache bytecode in `cache_directory`, until `build_id` changes."""
    # A .pyc file is valid while its source keeps its modification time.
    timestamp = zlib.crc32(build_id.encode()) >> 1
    for directory, _, names in os.walk(sysconfig.get_path("stdlib")):
        for name in names:
            if name.endswith(".py"):
                os.utime(f"{directory}/{name}", (timestamp, timestamp))
    # zipimport writes no bytecode, so import from the unpacked standard library.
    sys.path[:] = [entry for entry in sys.path if not entry.endswith(".zip")]
    sys.pycache_prefix = cache_directory
    sys.dont_write_bytecode = False
