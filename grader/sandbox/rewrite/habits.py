"""Signs in the source that back up a diagnosis which the numbers alone could not settle."""

import ast

from grader.sandbox.rewrite.survey import ROUNDERS, Survey, called

MATHEMATICS = {
    *("solve", "lstsq", "inv", "pinv", "qr", "svd", "polyfit", "fit", "dot", "matmul", "norm"),
    *("sum", "fsum", "mean", "cov", "corrcoef", "linear_regression", "matrix_rank", "det"),
}


def habits(survey: Survey, tree: ast.Module, data: set[str]) -> dict[str, int]:
    """The first line that shows each habit. `data` is the names that hold the data."""
    found: dict[str, int] = {}
    for name, call, statement in survey.calls:
        if name in MATHEMATICS:
            found.setdefault("computes", call.lineno)
        if name in ("sum", "fsum") and _may_be_residual(_operand(call), data):
            found.setdefault("sums-unsquared", call.lineno)
        if name in ROUNDERS and "rounds-early" not in found and _is_reused(call, statement, tree):
            found["rounds-early"] = call.lineno
    for loop in survey.loops[:20]:
        inside = list(ast.walk(loop))
        indexed = (node.slice for node in inside if isinstance(node, ast.Subscript))
        indices = {name for index in indexed for name in _names(index)}
        counted = isinstance(loop, ast.For) and isinstance(loop.iter, ast.Call)
        if isinstance(loop, ast.While) or (
            counted and called(loop.iter) == "range" and indices.isdisjoint(_names(loop.target))  # type: ignore[arg-type]
        ):
            found.setdefault("iterates", loop.lineno)
        for node in inside:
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


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _is_reused(call: ast.Call, statement: ast.AST, tree: ast.Module) -> bool:
    """Whether a rounded value is assigned and then goes into more arithmetic."""
    if not isinstance(statement, ast.Assign):
        return False
    rounded = _names(statement.targets[0])
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and not isinstance(node.left, ast.Constant | ast.JoinedStr):
            later = node.lineno > (statement.end_lineno or 0)
            if call in (node.left, node.right) or (later and rounded & _names(node)):
                return True
    return False
