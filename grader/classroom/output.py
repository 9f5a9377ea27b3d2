"""The output folder: a record of what is graded already, and of which files in it are ours.

Reports are staged and then moved into place together, so a run that fails leaves the last run's.
"""

import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path

from grader.errors import GraderError
from grader.intake.tree import STATE

SCHEMA = """
BEGIN EXCLUSIVE;
PRAGMA locking_mode = EXCLUSIVE;
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result BLOB);
CREATE TABLE IF NOT EXISTS written (name TEXT, inputs BLOB, digest BLOB);
COMMIT;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
"""
"""The lock lasts until the run ends, however it ends."""


class Output:
    """An output folder that this run has to itself. Safe to use from several threads."""

    def __init__(self, folder: Path, database: sqlite3.Connection, recognised: bool) -> None:
        self.folder = folder
        self.staging = folder / STATE / "staging"
        self._database = database
        self._lock = threading.Lock()
        self._used: set[bytes] = set()
        self._earlier: dict[str, dict[bytes, bytes]] = {}
        for name, inputs, digest in database.execute("SELECT * FROM written"):
            self._earlier.setdefault(name, {})[digest] = inputs
        self._unrecorded = recognised and not self._earlier
        self._reports: dict[str, tuple[bytes, bytes]] = {}
        self._staged: dict[str, str] = {}
        self._edited: list[str] = []
        self._numbers = count()

    def recall(self, key: bytes) -> bytes | None:
        with self._lock:
            self._used.add(key)
            found = self._database.execute("SELECT result FROM results WHERE key = ?", (key,))
            return next((result for (result,) in found.fetchall()), None)

    def remember(self, key: bytes, result: bytes) -> None:
        with self._lock:
            self._used.add(key)
            self._database.execute("REPLACE INTO results VALUES (?, ?)", (key, result))

    def stage(self, name: str, inputs: bytes, render: Callable[[], str | bytes]) -> None:
        """Prepare a report, unless the one in place was made from the same `inputs`."""
        inputs = sha256(inputs).digest()
        earlier, present = self._earlier.get(name, {}), self._digest(name)
        if present and earlier.get(present) == inputs:
            self._reports[name] = inputs, present
            return
        content = render()
        content = content.encode() if isinstance(content, str) else content
        digest = sha256(content).digest()
        self._reports[name] = inputs, digest
        if digest == present:
            return
        if present and present not in earlier:
            if not (earlier or self._unrecorded):
                raise GraderError(
                    f"{self.folder / name}: already there, and not written by the grader. "
                    "Move it, or choose another --out."
                )
            self._edited.append(name)
        self._staged[name] = staged = f"{self.staging}/{next(self._numbers)}"
        try:
            with open(staged, "wb") as file:
                file.write(content)
        except OSError as error:
            raise GraderError(f"{self.folder / name}: cannot write it: {error.strerror}") from None

    def publish(self) -> list[Path]:
        """Put the staged reports in place, and remove our own that are no longer wanted.

        Gives the new names of reports that somebody had edited, which are kept.
        """
        rows = [(name, *report) for name, report in self._reports.items()]
        # Both versions of a file are on record while it is replaced, in case the run is killed.
        self._record([row for row in rows if row[0] in self._staged], replace=False)
        for name in {os.path.dirname(name) for name in self._staged}:
            (self.folder / name).mkdir(exist_ok=True)
        for name in self._earlier.keys() - self._reports.keys():
            if self._digest(name) in self._earlier[name]:
                (self.folder / name).unlink()
        kept = [self._set_aside(self.folder / name) for name in sorted(self._edited)]
        for name, staged in self._staged.items():
            os.replace(staged, f"{self.folder}/{name}")
        self._record(rows, replace=True)
        return kept

    def _record(self, rows: list[tuple[str, bytes, bytes]], replace: bool) -> None:
        with self._database as database:
            database.execute("BEGIN")
            if replace:
                keys = database.execute("SELECT key FROM results").fetchall()
                unused = [key for key in keys if key[0] not in self._used]
                database.executemany("DELETE FROM results WHERE key = ?", unused)
                database.execute("DELETE FROM written")
            database.executemany("INSERT INTO written VALUES (?, ?, ?)", rows)

    def _digest(self, name: str) -> bytes | None:
        try:
            with open(f"{self.folder}/{name}", "rb", buffering=0) as file:
                return sha256(file.read()).digest()
        except FileNotFoundError:
            return None

    def _set_aside(self, path: Path) -> Path:
        names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
        return path.rename(next(name for name in names if not name.exists()))


@contextmanager
def output_folder(folder: Path, recognised: bool) -> Iterator[Output]:
    """Claim a folder. `recognised` says that it holds a run's results, with or without a record."""
    if folder.exists() and not folder.is_dir():
        raise GraderError(f"{folder}: is a file, and --out needs a folder")
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    path = folder / STATE / "graded.sqlite"
    try:
        with closing(_connect(path)) as database:
            output = Output(folder, database, recognised)
            shutil.rmtree(output.staging, ignore_errors=True)
            output.staging.mkdir()
            try:
                yield output
            finally:
                shutil.rmtree(output.staging, ignore_errors=True)
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise GraderError(f"{folder}: another run is writing here. Wait for it.") from None
        if isinstance(error, sqlite3.OperationalError):
            raise GraderError(f"{path}: cannot write it: {error}") from None
        raise GraderError(f"{path}: damaged ({error}). Delete it to grade afresh.") from None


def _connect(path: Path, may_rebuild: bool = True) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
    try:
        database.executescript(SCHEMA)
    except sqlite3.Error as error:
        database.close()
        if isinstance(error, sqlite3.OperationalError) or not may_rebuild:
            raise
        path.unlink()  # damaged, which costs only the time to grade again
        return _connect(path, may_rebuild=False)
    return database
