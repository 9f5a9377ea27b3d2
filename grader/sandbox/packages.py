"""The installed packages that a script is promised: where they are, and what to load ahead."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from grader.errors import SandboxError
from grader.sandbox.launch import numpy_home

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_USUAL_MODULES = {
    "scipy": "scipy.linalg scipy.optimize scipy.sparse.linalg scipy.stats",
    "pandas": "pandas pandas.io.formats.format pandas.io.formats.string",
    "matplotlib": "matplotlib.pyplot matplotlib.backends.backend_agg",
    "scikit-learn": """sklearn.linear_model sklearn.metrics sklearn.preprocessing
        sklearn.model_selection sklearn.pipeline sklearn.cross_decomposition""",
    "statsmodels": "statsmodels.api statsmodels.formula.api",
}


def locate(packages: tuple[str, ...]) -> dict[str, Any]:
    """The `path` to add, the `listings` of names to show in each folder, and what to `preload`."""
    home = os.path.realpath(numpy_home())
    listings = {home: {"numpy", "numpy.libs"}}
    preload: list[str] = []
    seen = {"numpy"}
    for package in map(_normal, packages):
        for distribution in _with_dependencies(package, seen):
            folder = os.path.realpath(str(distribution.locate_file("")))
            listings.setdefault(folder, set()).update(_top_level(distribution))
        if package in _USUAL_MODULES:
            preload += _USUAL_MODULES[package].split()
        elif package != "numpy":
            module = package.replace("-", "_")
            if any({module, f"{module}.py"} & names for names in listings.values()):
                preload.append(module)
    return {
        "path": list(listings),
        "listings": {folder: sorted(names) for folder, names in listings.items()},
        "preload": preload,
    }


def _normal(name: str) -> str:
    name = re.sub(r"[-_.]+", "-", name).lower()
    return "scikit-learn" if name == "sklearn" else name


def _with_dependencies(package: str, seen: set[str]) -> Iterator["Distribution"]:
    from importlib import metadata

    waiting = [package]
    while waiting:
        name = waiting.pop()
        if name in seen:
            continue
        try:
            distribution = metadata.distribution(name)
        except (metadata.PackageNotFoundError, ValueError):
            if name != package:  # a dependency for another platform
                continue
            raise SandboxError(
                f"This exercise needs {name}, which is not installed. Run: pip install {name}"
            ) from None
        seen.add(name)
        yield distribution
        for requirement in distribution.requires or ():
            if not re.search(r";.*\bextra\b", requirement):
                waiting.append(_normal(re.split(r"[^\w.-]", requirement)[0]))


def _top_level(distribution: "Distribution") -> set[str]:
    # Read as text: `Distribution.files` looks up each of many thousand files on the disk.
    record = distribution.read_text("RECORD") or ""
    names = set(re.findall(r"^[^/,\n]+", record, re.MULTILINE))
    for name in (distribution.read_text("top_level.txt") or distribution.name).split():
        names |= {name, f"{name}.py"}
    return names - {"..", "__pycache__", "grader", "reference"}
