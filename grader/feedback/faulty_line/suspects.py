"""A statement that may be the faulty one, with the values that it computes and reads."""

from grader.feedback.faulty_line.findings import Cure
from grader.feedback.faulty_line.flow import Node


class Suspect:
    def __init__(self, statement: int, nodes: list[Node]) -> None:
        self.statement, self.nodes = statement, nodes
        self.is_short = nodes[0].point.parts <= 7
        """Few slips fit into such a statement, so edits find most of them."""
        self.size = (1 + nodes[0].point.parts) / 9
        """About how many edits it has, where a usual statement has 1."""
        self.sources = {s for node in nodes for s in node.sources if s.order < node.order}
        """What it reads of the values that other statements have computed before it."""
        self.sources.difference_update(nodes)
        self.read = {at for each in self.sources for at in each.made_at}
        """The statements that computed those."""

    def is_among(self, nodes: set[Node]) -> bool:
        return not nodes.isdisjoint(self.nodes)

    def reads(self, nodes: set[Node]) -> bool:
        return not nodes.isdisjoint(self.sources)

    def is_beside(self, other: "Suspect") -> bool:
        return self.statement in other.read or other.statement in self.read

    def cures(self, cures: list[Cure]) -> list[Cure]:
        """Those that are of its own values."""
        return [cure for cure in cures if self.statement in cure.node.made_at]
