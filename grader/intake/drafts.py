"""A student's files that could be a solution, each read as a script or with its fault."""

import posixpath
import re
from collections.abc import Callable, Mapping

from msgspec import Struct, structs

from grader.errors import GraderError
from grader.intake.names import RESUBMITTED, SCRIPT
from grader.intake.script import MOST_FILE, EmptyFileError, as_submission
from grader.intake.tree import MB, File
from grader.result import Note, Verdict
from grader.submission import Submission

MOST_SCRIPTS = 200
MOST_READ = 8 * MB
"""Of code, for one student."""
PLAIN_TEXT = re.compile(r"(?:^|/)(?!readme|licen[cs]e)[^./]+(?:\.txt)?\Z", re.IGNORECASE)
PYTHON = re.compile(rb"^(?:import \w|from [\w.]+ import |print\()", re.MULTILINE)


class Unchosen(Struct, frozen=True):
    """Why there is nothing to run."""

    verdict: Verdict
    note: Note
    file: str = ""
    source: str = ""
    private: str = ""
    """More of the reason, which names a classmate and so is for the instructor alone."""


class Draft(Struct, frozen=True):
    """One file that could be the solution, with its code or the reason that it has none."""

    file: File
    content: Submission | Unchosen
    imports: tuple[File, ...] = ()

    @property
    def code(self) -> bytes:
        return self.content.source if isinstance(self.content, Submission) else b""


def read_drafts(files: list[File], is_named: Callable[[File], object]) -> list[Draft]:
    """The scripts and notebooks or, if there are none, any plain text that looks like Python.

    Those named for an exercise are read first, in case the limits leave some out.
    """
    usable = [file for file in files if not (file.ignored or file.refused)]
    by_name = {}
    for file in sorted(usable, key=lambda file: file.version):
        by_name[file.name] = by_name[first_name(file)] = file
    code = [file for file in usable if SCRIPT.search(file.name)]
    queue = code or [file for file in usable if PLAIN_TEXT.search(file.name)]
    if len(queue) > 1:
        queue.sort(key=lambda file: (not is_named(file), file.name.count("/"), file.size))
    scripts, size = [], 0
    for file in queue[:MOST_SCRIPTS]:
        scripts.append(script := _read(file, by_name))
        size += len(script.code) + sum(module.size for module in script.imports)
        if size > MOST_READ:
            break
    scripts.sort(key=lambda script: script.file.name)
    return [script for script in scripts if code or PYTHON.search(script.code)]


def first_name(file: File) -> str:
    """The name that the student gave a file, before Canvas told its versions apart."""
    top, slash, rest = file.name.partition("/")
    return RESUBMITTED.sub("", top, 1) + slash + rest if file.version else file.name


def _read(file: File, by_name: Mapping[str, File]) -> Draft:
    folder, name = posixpath.split(file.name)
    imports = []

    def content(file: File) -> bytes:
        if file.size > MOST_FILE:
            raise GraderError(f"larger than the limit of {MOST_FILE // MB} MB")
        return file.read()

    def neighbour(path: str) -> bytes | None:
        module = by_name.get(posixpath.join(folder, path))
        if module is None or module is file:
            return None
        imports.append(module)
        return content(module)

    try:
        submission = as_submission("", name, content(file), neighbour)
    except GraderError as error:
        message = f"{file.name}: {str(error).rstrip('.')}."
        if isinstance(error, EmptyFileError):
            return Draft(file, Unchosen("missing", Note("empty-file", message), file.name))
        note = Note("unreadable-file", message)
        return Draft(file, Unchosen("error", note, file.name), tuple(imports))
    return Draft(file, structs.replace(submission, file=file.name), tuple(imports))
