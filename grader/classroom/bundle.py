"""The zip that Gradescope builds an autograder from: the exercises, our code and two scripts."""

import io
import json
import re
import zipfile
from importlib import metadata
from pathlib import Path

import msgspec

from grader.classroom.assignment import Assignment
from grader.classroom.secret import seeds_for

SEEDS = "seeds.json"

SETUP = """\
#!/usr/bin/env bash
# Installs the grader into an environment of its own, beside this script.
set -euo pipefail
cd "$(dirname "$0")"

python=
for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
  if "$candidate" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11, 1))' 2>/dev/null
  then
    python=$candidate
    break
  fi
done

if [ -z "$python" ]; then
  # Ubuntu 22.04 has Python 3.10, and its own 3.11 is only a release candidate.
  if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
  fi
  python3 -m pip install --quiet --upgrade --target tools uv
  export UV_PYTHON_INSTALL_DIR=$PWD/python
  tools/bin/uv python install --no-bin 3.12
  python=$(tools/bin/uv python find --managed-python --no-project 3.12)
fi

"$python" -m venv --clear environment
environment/bin/python -m pip install --quiet --requirement requirements.txt
packages=$(environment/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R code/. "$packages"
environment/bin/python -m compileall -q "$packages/grader" "$packages/reference"
"""

RUN = """\
#!/usr/bin/env bash
# Gradescope copies this script up from /autograder/source into /autograder.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
exec "$root/source/environment/bin/python" -I -m grader.classroom.autograder "$root" {options}
"""


def autograder_zip(assignment: Assignment, visibility: str, sandbox: bool) -> bytes:
    files: dict[str, str | bytes] = {
        "setup.sh": SETUP,
        "run_autograder": RUN.format(options=f"{visibility} {'confined' if sandbox else 'open'}"),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(assignment)),
        SEEDS: json.dumps(seeds_for(assignment, {})),
    }
    listed = []
    for part in assignment.parts:
        exercise = part.exercise
        folder = f"exercises/{exercise.id}"
        files[f"{folder}/exercise.yaml"] = Path(exercise.path).read_bytes()
        for name in exercise.private_files:
            files[f"{folder}/{name}"] = Path(exercise.folder, name).read_bytes()
        listed.append({"exercise": folder, "weight": part.weight, "file": part.file})
    keys = {"exercises": listed, **msgspec.to_builtins(assignment.terms)}
    files["assignment.yaml"] = json.dumps(keys, indent=2, ensure_ascii=False)  # JSON is YAML too
    home = Path(__file__).parents[2]
    for path in sorted([*(home / "grader").rglob("*"), *(home / "reference").rglob("*")]):
        inner = path.relative_to(home)
        if path.is_file() and {"__pycache__", "exercises"}.isdisjoint(inner.parts):
            files[f"code/{inner.as_posix()}"] = path.read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the modes count wherever the zip is made
            entry.external_attr = (0o100755 if content[:2] == "#!" else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def is_autograder_zip(path: Path) -> bool:
    """Whether a file is one of ours, which may be replaced."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "code/grader/classroom/autograder.py" in archive.namelist()


def _requirements(assignment: Assignment) -> list[str]:
    """Our own, the libraries that students may use by default, and any that an exercise lists."""
    lines = (re.sub(r"; *extra == .science.", "", x) for x in metadata.requires("grader") or ())
    packages = {name for part in assignment.parts for name in part.exercise.packages or ()}
    listed = sorted("scikit-learn" if name == "sklearn" else name for name in packages)
    return [line for line in lines if not re.search(r"\bextra\b", line)] + listed
