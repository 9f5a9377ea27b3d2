"""The names at the top of a download, each with the files under it."""

from collections import defaultdict

from msgspec import structs

from grader.class_result import Platform
from grader.intake import metadata, platforms
from grader.intake.names import SCRIPT, stem
from grader.intake.platforms import GRADESCOPE, platform_of
from grader.intake.tree import File, is_zip

Tops = dict[str, list[File]]


def tops_of(files: list[File]) -> Tops:
    """The files under each name at the top, leaving out litter that lies there."""
    tops = defaultdict(list)
    for file in files:
        top, slash, _ = file.name.partition("/")
        if top and (slash or not file.ignored):
            tops[top].append(file)
    return tops


def is_work(top: str, files: list[File]) -> bool:
    """Whether a name at the top is a folder, code or a zip, rather than a note or a roster."""
    first = files[0]
    return bool(first.name != top or SCRIPT.search(top) or is_zip(first) or first.refused)


def owner_name(top: str, files: list[File]) -> str:
    return stem(top) if files[0].name == top else top


def below(files: list[File]) -> list[File]:
    """Files named from inside their top folder. A loose file keeps its name."""
    return [structs.replace(file, name=file.name.split("/", 1)[-1]) for file in files]


def laid_out_by(tops: Tops) -> Platform:
    if any(map(GRADESCOPE.fullmatch, tops)) and metadata.NAME in tops:
        return "Gradescope"
    work = sum(bool(platform_of(top)) or is_work(top, under) for top, under in tops.items())
    return platforms.named_by(tops, work)
