"""Signs in the source that back up a diagnosis which the numbers alone could not settle."""

import ast

from grader.sandbox.rewrite.remedies import is_iteration
from grader.sandbox.rewrite.survey import Survey

MATHEMATICS = {
    *("solve", "lstsq", "inv", "pinv", "qr", "svd", "polyfit", "fit", "dot", "matmul", "norm"),
    *("sum", "fsum", "mean", "cov", "corrcoef", "linear_regression", "matrix_rank", "det"),
}


def habits(survey: Survey, data: set[str]) -> dict[str, int]:
    """The first line that shows each habit. `data` is the names that hold the data."""
    found: dict[str, int] = {}
    for name, call, _ in survey.calls:
        if name in MATHEMATICS:
            found.setdefault("computes", call.lineno)
        if name in ("sum", "fsum") and _may_be_residual(_operand(call), data):
            found.setdefault("sums-unsquared", call.lineno)
        if name in ("int", "floor", "trunc", "fix"):
            found.setdefault("cuts", call.lineno)
    for loop in survey.loops[:20]:
        if is_iteration(loop):
            found.setdefault("iterates", loop.lineno)
        for node in ast.walk(loop):
            if isinstance(node, ast.AugAssign):
                found.setdefault("computes", node.lineno)
                if _may_be_residual(node.value, data):
                    found.setdefault("sums-unsquared", node.lineno)
    return found


def _operand(call: ast.Call) -> ast.expr:
    operand = call.args[0] if call.args else getattr(call.func, "value", call.func)
    return operand.elt if isinstance(operand, ast.GeneratorExp | ast.ListComp) else operand


def _may_be_residual(node: ast.expr, data: set[str]) -> bool:
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Sub)
    node = node.value if isinstance(node, ast.Subscript) else node
    return isinstance(node, ast.Name) and node.id not in data
