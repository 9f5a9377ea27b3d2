"""Where exercises are: the bundled course, and the files and folders that users name."""

from pathlib import Path
from typing import NamedTuple

from grader import cache
from grader.errors import GraderError

SPEC_NAMES = ("exercise.yaml", "exercise.yml")
NOT_EXERCISES = (".", "assignment.y", "overrides.y")
SUFFIXES = (".yaml", ".yml")


class Entry(NamedTuple):
    id: str
    title: str
    path: str


def bundled() -> Path:
    """The wheel carries the course inside the package. A checkout keeps it beside."""
    package = Path(__file__).parent.parent
    return (
        package / "exercises" if (package / "exercises").is_dir() else package.parent / "exercises"
    )


def spec_in(folder: Path) -> Path | None:
    return next((folder / name for name in SPEC_NAMES if (folder / name).is_file()), None)


def identify(spec: Path) -> str:
    return spec.absolute().resolve().parent.name if spec.name in SPEC_NAMES else spec.stem


def find(exercise: str | Path) -> Path:
    """The spec that a bundled id, a YAML file or an exercise folder stands for."""
    path = Path(exercise)
    is_id = str(exercise) == path.name and not path.suffix
    if spec := spec_in(path) or (is_id and spec_in(bundled() / path)):
        return spec
    if path.is_file():
        return path
    if path.is_dir():
        raise GraderError(f"{path}: this folder has no exercise.yaml")
    if not is_id:
        raise GraderError(f"{path}: no such exercise file or folder")
    from difflib import get_close_matches

    close = get_close_matches(path.name, [identify(spec) for spec in _specs(bundled())], n=1)
    advice = f"Did you mean `{close[0]}`?" if close else "`grader list` shows them all."
    raise GraderError(f"unknown exercise `{exercise}`. {advice}")


def catalog(folder: str | Path | None = None) -> list[Entry]:
    """The exercises in a folder, in teaching order. With no folder, the bundled course."""
    root = bundled() if folder is None else Path(folder)
    specs = _specs(root) if root.is_dir() and not spec_in(root) else []
    specs = specs or [find(root if folder is None else folder)]
    statuses = {str(spec.absolute()): spec.stat() for spec in specs}
    stamps = [(path, status.st_size, status.st_mtime_ns) for path, status in statuses.items()]
    headings = cache.remembered_json(("catalog", *stamps), lambda: [_heading(s) for s in specs])
    ordered = sorted(zip(headings, specs, strict=True), key=lambda pair: (pair[0][0], pair[1]))
    return [Entry(identify(spec), title, str(spec)) for (_, title), spec in ordered]


def _specs(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith(NOT_EXERCISES)]
    found = (path if path.suffix in SUFFIXES else spec_in(path) for path in paths)
    return [spec for spec in found if spec]


def _heading(spec: Path) -> tuple[float, str]:
    """A broken spec keeps its place in the list. Its errors are for `load` to report."""
    from grader.exercise.document import read_document

    try:
        keys = read_document(spec).value
        return float(keys.get("position", 1e6)), str(keys.get("title") or identify(spec))
    except (GraderError, AttributeError, TypeError, ValueError):
        return 1e6, identify(spec)
