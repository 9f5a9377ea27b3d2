"""Two right values, each under the other's label."""

from itertools import combinations

from grader.feedback.evidence import Evidence, Explained, Indices
from grader.feedback.phrases import listed
from grader.result import Note

MOST_VALUES = 20


def explain(evidence: Evidence, values: Indices) -> Explained:
    for pair in combinations(values[:MOST_VALUES] if evidence.attempts else (), 2):
        if all(
            attempt.found[one].matches(attempt.answer.values[other])
            for attempt in evidence.attempts
            for one, other in (pair, pair[::-1])
        ):
            both = listed(evidence.labels(pair))
            message = f"{both} are both right, but each is printed under the other's label."
            return [(pair, Note("swapped-values", message, "Exchange them."))]
    return []
