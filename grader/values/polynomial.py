"""Read a polynomial as `numpy.poly1d` prints it, with its powers on the line above."""

import re

from grader.values.answer import Answer
from grader.values.found import Found

DIGITS = 4
"""numpy shows no more."""

NUMBER = r"\d+(?:\.\d*)?(?:e[-+]\d+)?"
POLY1D = re.compile(
    rf"(?m)^[^\n]{{0,200}}? (?:\d +){{0,20}}\d?\n"
    rf"(-?{NUMBER} (\w)(?: [-+] {NUMBER} \2){{0,20}} [-+] {NUMBER})$"
)


def with_polynomial(answer: Answer, found: tuple[Found, ...], text: str) -> tuple[Found, ...]:
    """What was found, with a printed polynomial for any values that are its coefficients."""
    for match in POLY1D.finditer(text):
        terms = re.findall(rf"(-?) ?({NUMBER})(?: \w)?", match[1])
        rising = [float(sign + digits) for sign, digits in reversed(terms)]
        for start in range(len(found)):
            rest, read = rising, {}
            for index, value in enumerate(answer.values[start:], start):
                own, rest = rest[: len(value.items)], rest[len(value.items) :]
                shown = str(own[0] if len(own) == 1 else own)
                new = Found(tuple(own), shown, labelled=False, digits=DIGITS)
                if not (value.numeric and new.matches(value)):
                    break
                read[index] = found[index] if found[index].matches(value) else new
                if not rest:
                    return tuple(read.get(at, old) for at, old in enumerate(found))
    return found
