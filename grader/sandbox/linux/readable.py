"""What a confined script may read, besides its own folder."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.sandbox.launch import grader_home

_SYSTEM_FILES = (
    "/dev/null",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/lib/locale",
    "/usr/share/zoneinfo",
)
_FONTS = ("/usr/share/fonts", "/usr/local/share/fonts")


def survey(
    packages: dict[str, list[str]], private: Sequence[Path]
) -> tuple[dict[str, bool], dict[str, list[str]]]:
    """The readable paths, each with whether it may be listed; and the contents of each folder
    that imports must search although it cannot be listed.

    Landlock's rights pass to everything beneath a path, so a folder that holds something private
    is replaced by its other entries.
    """
    stdlib = os.path.realpath(os.path.dirname(os.__file__))
    hidden = {
        os.path.realpath(path)
        for path in (
            *map(str, private),
            *packages,
            f"{stdlib}/site-packages",
            f"{stdlib}/dist-packages",
            f"{grader_home()}/grader",
            f"{grader_home()}/reference",
        )
        if os.path.exists(path)
    }
    above_hidden = {str(parent) for path in (*hidden, stdlib) for parent in Path(path).parents}
    readable: dict[str, bool] = {}
    listings = dict(packages)

    def allow(path: str, listable: bool) -> None:
        if path in hidden:
            return
        if path not in above_hidden:
            readable[path] = listable
            return
        # A link is judged by where it leads, so it needs no rule, and must not be given one.
        entries = [entry for entry in os.scandir(path) if entry.path not in hidden]
        listings[path] = [entry.name for entry in entries]
        for entry in entries:
            if not entry.is_symlink():
                allow(entry.path, listable)

    allow(stdlib, True)
    roots = [path for path in sys.path if os.path.basename(path) == "lib-dynload"]
    roots += [f"{folder}/{name}" for folder, names in packages.items() for name in names]
    for path in roots:
        allow(os.path.realpath(path), True)
    has_plots = any("matplotlib" in names for names in packages.values())
    for path in _SYSTEM_FILES + (_FONTS if has_plots else ()):
        allow(os.path.realpath(path), False)
    for folder in _library_folders():
        if folder not in above_hidden:
            allow(folder, False)
            continue
        for entry in os.scandir(folder):
            if ".so" in entry.name and entry.is_file(follow_symlinks=False):
                allow(entry.path, False)
    return readable, listings


def _library_folders() -> set[str]:
    """Where the shared libraries are that extension modules such as `zlib` and `sqlite3` load."""
    folders = {os.path.realpath(f"{sys.base_prefix}/lib")}
    with open("/proc/self/maps", "rb") as maps:
        for line in maps:
            if b"/libc.so" in line or b"/libc-" in line or b"/ld-musl" in line:
                folders.add(os.path.dirname(os.fsdecode(line[line.index(b"/") :])))
    return set(filter(os.path.isdir, folders))
