"""Whether floating point can reach the precision that an exercise asks for."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from sys import float_info

from grader.exercise.data import mapped, numeric
from grader.exercise.record import Exercise
from grader.plan.exact import NO_ANSWER, Solver
from grader.values.precision import numbers
from reference.problems import solve


def unreachable(exercise: Exercise) -> Iterator[str]:
    """A warning for each value whose last place even a stable method may get wrong."""
    values = exercise.answer.values
    sizes = [max(map(abs, numbers(value.items)), default=0) for value in values]
    errors = [
        2 * float_info.epsilon * size * ("." in value.text)
        for value, size in zip(values, sizes, strict=True)
    ]
    if exercise.reference:
        solver = Solver(exercise)
        model = solver.model(exercise.data)
        with suppress(*NO_ANSWER):
            # Merely reading the data as binary floats moves the exact answer.
            read = {
                name: mapped(lambda text: Fraction(float(text)), value)
                for name, value in numeric(exercise.data).items()
            }
            rounded = solve(solver.options, read)
            if rounded.resembles(model) and (moved := solver.values(rounded, exercise.data)):
                for index, (value, items) in enumerate(zip(values, moved, strict=True)):
                    pairs = zip(numbers(value.items), numbers(items), strict=False)
                    errors[index] += max((abs(a - b) for a, b in pairs), default=0)
        with suppress(*NO_ANSWER):
            condition = float(getattr(model, "inflation", 0)) ** 0.5
            for index, _ in set(solver.coefficients([solver.case(exercise.data)])):
                errors[index] = max(errors[index], float_info.epsilon * condition * sizes[index])
    for value, error in zip(values, errors, strict=True):
        if error > 0.05 * 10.0**-value.places:
            yield (
                f"`{value.label}` may be off by {error:.0e} in floating point, so a right script "
                f"can miss at {value.places} places. Lower `decimals`, or rescale the data."
            )
