"""The secret from which an exercise's hidden data grows."""

from msgspec.structs import replace

from grader import cache
from grader.exercise.record import Exercise


def reseeded(exercise: Exercise, seed: str) -> Exercise:
    """The exercise with other hidden data, and a digest that keeps its plan and results apart."""
    return replace(exercise, seed=seed, digest=cache.digest((exercise.digest, "seed", seed)))
