"""The files in a folder or zip. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import re
import stat
import unicodedata
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from grader.errors import GraderError
from grader.intake.names import SCRIPT
from grader.text import tidy

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MB = 2**20
MOST_CLASS_FILES = 200_000
MOST_CLASS_UNPACKED = 20_000 * MB
MOST_ZIP = 128 * MB
MOST_ZIP_FILES = 20_000
MOST_ZIP_UNPACKED = 512 * MB
MOST_ZIP_DEPTH = 3
MOST_FOLDER_DEPTH = 32

STATE = ".grader-state"
"""The folder that marks the output of `grader grade`."""

SYSTEM = "a system, editor or environment file"
NOT_WORK = {STATE: "the output of an earlier run", "pyvenv.cfg": SYSTEM}
LINK = "is a link, and links are not followed"
LITTER = re.compile(
    r"(?:^|/)(?:\.[^ /][^/]*|__MACOSX|__pycache__|site-packages|node_modules|venv"
    r"|Thumbs\.db|desktop\.ini|~\$[^/]*|[^/]*(?:~|\.pyc|\.\d+\.bak))(?=/|\Z)",
    re.IGNORECASE,
)


class File(Struct, frozen=True):
    path: str
    """From the top of the download. A folder's ends with a slash."""
    name: str
    """From the top of the student's own work, once that is known."""
    size: int = 0
    read: Callable[[], bytes] = bytes
    """Raises GraderError for a damaged archive, and OSError when the machine fails."""
    ignored: str = ""
    refused: str = ""
    version: int = 0
    """On Canvas, greater for a later upload."""
    garbled: bool = False
    """Whether the name was saved in some encoding other than UTF-8, which nothing records."""


def list_files(source: Path, leave: Collection[Path] = ()) -> list[File]:
    """All of a folder but the paths to `leave`, all of a zip, or a single file."""
    if source.is_dir():
        return list(_walk(str(source.resolve()), "", {str(path.resolve()) for path in leave}))
    if not source.is_file():
        cause = "is not a folder or a zip" if source.exists() else "no such file or folder"
        raise GraderError(f"{source}: {cause}")
    if source.suffix.lower() != ".zip":
        name = tidy(source.name)
        return [File(name, name, source.stat().st_size, source.read_bytes)]
    try:
        return _entries(source, MOST_CLASS_FILES, MOST_CLASS_UNPACKED)
    except GraderError as error:
        raise GraderError(f"{source}: {error}") from None


def is_zip(file: File) -> bool:
    return file.name.lower().endswith(".zip") and not (file.ignored or file.refused)


def unzipped(files: list[File], only_outer: bool = False) -> list[File]:
    """One student's files, each zip replaced by what it holds or marked as refused."""
    done: list[File] = []
    files_left, bytes_left = MOST_ZIP_FILES, MOST_ZIP_UNPACKED
    pending = [(file, 0) for file in files]
    for file, level in pending:
        if not is_zip(file) or (only_outer and level):
            done.append(file)
            continue
        try:
            if level == MOST_ZIP_DEPTH:
                raise GraderError(f"is a zip nested past the limit of {MOST_ZIP_DEPTH} deep")
            if file.size > MOST_ZIP:
                raise GraderError(f"is larger than the limit of {MOST_ZIP // MB} MB for a zip")
            if min(files_left, bytes_left) < 0:
                raise GraderError("comes after zips that used up the limits")
            content = file.read()
            # Counting the directory's signatures is far quicker than reading millions of entries.
            if content.count(b"PK\x01\x02") > files_left:
                raise GraderError(f"holds more files than the limit of {MOST_ZIP_FILES:,}")
            inside = _entries(io.BytesIO(content), MOST_ZIP_FILES, MOST_ZIP_UNPACKED)
            files_left -= len(inside)
            if (bytes_left := bytes_left - sum(entry.size for entry in inside)) < 0:
                raise GraderError(f"unpacks past the limit of {MOST_ZIP_UNPACKED // MB} MB")
        except GraderError as error:
            done.append(structs.replace(file, refused=str(error)))
            continue
        for entry in inside:
            path, name = f"{file.path}/{entry.path}", f"{file.name}/{entry.name}"
            moved = structs.replace(entry, path=path, name=name, version=file.version)
            pending.append((moved, level + 1))
        if not inside:
            done.append(structs.replace(file, ignored="an empty zip"))
    return done


def _walk(folder: str, prefix: str, leave: set[str]) -> Iterator[File]:
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError as error:
        if not prefix:
            raise
        yield File(prefix, prefix)
        yield File(f"{prefix}*.py", f"{prefix}*.py", read=partial(_fail, error))
        return
    names = {entry.name for entry in entries}
    marks = [mark for mark in NOT_WORK if mark in names]
    if prefix and marks and not any(map(SCRIPT.search, names)):
        yield File(prefix[:-1], prefix[:-1], ignored=NOT_WORK[marks[0]])
        return
    if prefix and not entries:
        yield File(prefix, prefix)
    for entry in entries:
        path = prefix + tidy(entry.name)
        if entry.path in leave:
            continue
        if LITTER.match(entry.name):
            yield File(path, path, ignored=SYSTEM)
        elif entry.is_symlink():
            yield File(path, path, refused=LINK)
        elif entry.is_file():
            read = partial(_read, entry.path)
            yield File(path, path, entry.stat().st_size, read, garbled="\\x" in path)
        elif not entry.is_dir():
            yield File(path, path, refused="is not an ordinary file")
        elif path.count("/") < MOST_FOLDER_DEPTH:
            yield from _walk(entry.path, f"{path}/", leave)
        else:
            yield File(path, path, refused=f"is past the limit of {MOST_FOLDER_DEPTH} folders deep")


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def _fail(error: OSError) -> bytes:
    raise error


def _entries(source: Path | io.BytesIO, most_files: int, most_bytes: int) -> list[File]:
    import zipfile

    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise GraderError(f"is damaged, or not a zip ({error})") from None
    entries = archive.infolist()
    if len(entries) > most_files:
        raise GraderError(f"holds more files than the limit of {most_files:,}")
    if sum(entry.file_size for entry in entries) > most_bytes:
        raise GraderError(f"unpacks past the limit of {most_bytes // MB:,} MB")
    files = [_entry(archive, entry) for entry in entries]
    files = [*{file for file in files if file.ignored}, *(f for f in files if not f.ignored)]
    return sorted((file for file in files if file.path), key=lambda file: file.path)


def _entry(archive: "ZipFile", entry: "ZipInfo") -> File:
    name, garbled = entry.filename, False
    if not name.isascii():
        # macOS writes UTF-8 without setting the flag that says so.
        if not entry.flag_bits & 0x800 and name == entry.orig_filename:
            try:
                name = name.encode("cp437").decode()
            except UnicodeError:
                garbled = True
        name = unicodedata.normalize("NFC", name)
    path = re.sub(r"(?<![^/])\./+|(?<=/)/+", "", name.replace("\\", "/"))
    if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
        return File(path, path, refused="has a path that leads out of its archive")
    if litter := LITTER.search(path):
        return File(path[: litter.end()], path[: litter.end()], ignored=SYSTEM)
    refused = ""
    if stat.S_ISLNK(entry.external_attr >> 16):
        refused = LINK
    elif path.count("/") > MOST_FOLDER_DEPTH:
        refused = f"is past the limit of {MOST_FOLDER_DEPTH} folders deep"
    elif entry.flag_bits & 1:
        refused = "is locked with a password"
    elif entry.compress_type not in (0, 8):  # Python cannot bound what the other methods unpack to
        refused = "is not compressed in the usual way (deflate)"
    read = partial(_unpack, archive, entry)
    return File(path, path, entry.file_size, read, refused=refused, garbled=garbled)


def _unpack(archive: "ZipFile", entry: "ZipInfo") -> bytes:
    import zipfile
    import zlib

    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # bounded, even if the stated size is a lie
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise GraderError(f"is damaged inside its zip ({error})") from None
