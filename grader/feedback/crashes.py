"""Explain an exception at the student's own line."""

import re
from typing import NamedTuple

from grader.result import Note
from grader.sandbox.records import Crash
from grader.text import clipped


class Family(NamedTuple):
    id: str
    error: str
    """A pattern for `Type: message`. Its groups fill the numbered fields of the texts."""
    message: str
    next_step: str
    line: str = ""
    """A pattern that the student's line must match too."""
    script: str = ""
    """A pattern that the whole script must match too."""
    kinds: str = ""
    """A pattern that the types of the line's variables must match too."""


SYNTAX = r"(?:Syntax|Indentation|Tab)Error"
TIMES = r"(?<!\*)\*(?!\*)"
MODULES = {"np": "import numpy as np", "pd": "import pandas as pd"} | {
    "plt": "import matplotlib.pyplot as plt",
    **{name: f"import {name}" for name in ("numpy", "math", "sys", "statistics", "csv", "scipy")},
}

# The first family that matches is used, so the particular come before the general.
FAMILIES = (
    Family(
        "curly-quotes",
        rf"{SYNTAX}: invalid character '([“”‘’„])'",
        "{0} is a curly quote, as word processors type them. Python needs straight ones.",
        "Type the quotes again in your code editor.",
    ),
    Family(
        "pasted-character",
        rf"{SYNTAX}: invalid (?:non-printable )?character (.*)",
        "The character {0} is not Python. It usually comes from pasting out of a page or a PDF.",
        "Delete that part of the line and type it again.",
    ),
    Family(
        "not-utf8",
        rf"{SYNTAX}: .*(?:'utf-8' codec|Non-UTF-8|invalid or missing encoding)",
        "The file holds an accent or a symbol but is not UTF-8, so Python cannot read it.",
        "Save it again with the encoding UTF-8.",
    ),
    Family(
        "unclosed-bracket",
        rf"{SYNTAX}: (?:'(.)' was never closed|closing paren|unmatched)",
        "The brackets on this line do not pair up.",
        "Count the opening and closing brackets, from the inside out.",
    ),
    Family(
        "unclosed-quote",
        rf"{SYNTAX}: unterminated",
        "A piece of text starts on this line and never ends.",
        "Close it with the same kind of quote that opens it.",
    ),
    Family(
        "indentation",
        r"(?:Indentation|Tab)Error",
        "This line's indentation does not fit the lines around it.",
        "Indent each block by four spaces, with no tabs.",
    ),
    Family(
        "print-statement",
        rf"{SYNTAX}: Missing parentheses in call to 'print'",
        "In Python 3, `print` is a function.",
        "Put brackets around what you print.",
    ),
    Family(
        "notebook-text",
        SYNTAX,
        "This line belongs to a notebook, a prompt or a chat window, and is not Python.",
        "Remove it, so that the file holds only your code.",
        line=r"^\s*(?:[%!]\w|>>>|```|In \[|pip install)",
    ),
    Family(
        "missing-times",
        rf"{SYNTAX}: invalid decimal literal|TypeError: '(?:numpy\.)?(?:float|int)\d*' object is "
        r"not callable",
        "A number stands right before a name or a bracket. Python does not read that as a product.",
        "Write the `*`. If you meant a function, check that no variable has taken its name.",
    ),
    Family(
        "syntax-error",
        SYNTAX,
        "Python could not read this line.",
        "Look on it, and on the line above, for a missing comma, colon or bracket.",
    ),
    Family(
        "waits-for-input",
        r"EOFError",
        "The script asks for input, but nobody is there to type it.",
        "Remove `input()`. If the exercise gives you input, read no more lines than it has.",
    ),
    Family(
        "unavailable-package",
        r"ModuleNotFoundError: No module named '([\w.]+)\.(\w+)'",
        "`{0}` has no module named `{1}`.",
        "Check its spelling and capitals. Import a function with `from {0} import ...`.",
    ),
    Family(
        "unavailable-package",
        r"ImportError: cannot import name '(\w+)' from '([\w.]+)'",
        "`{1}` has nothing named `{0}`.",
        "Check its spelling and capitals.",
    ),
    Family(
        "unavailable-package",
        r"ModuleNotFoundError: No module named '([^'.]+)",
        "`{0}` is not available in this exercise.",
        "Check its spelling. You can use the standard library and {packages}.",
    ),
    Family(
        "missing-import",
        rf"NameError: name '({'|'.join(MODULES)})' is not defined",
        "`{0}` is used before it is imported.",
        "Put `{import_line}` at the top.",
    ),
    Family(
        "undefined-name",
        r"(?:NameError: name|UnboundLocalError: .*? variable) '(\w+)'",
        "`{0}` has no value yet on this line.",
        "{nearest}Check its spelling and capitals, and that it is set before it is used.",
    ),
    Family(
        "caret-for-power",
        r"TypeError: .*(?:bitwise_xor|for \^)",
        "In Python, `^` is not a power. It is an operation on the bits of whole numbers.",
        "Write powers with `**`.",
    ),
    Family(
        "lstsq-tuple",
        r"(?:TypeError|AttributeError): .*tuple|ValueError: (?:too many values|.*inhomogeneous)"
        r"|TypeError: (?:type numpy.ndarray doesn't define __round__|unsupported format string)",
        "`lstsq` returns four things: the coefficients, the residual sum, the rank and the "
        "singular values. The script uses all four where it needs one.",
        "Take the first with `[0]`, or unpack all four.",
        script=r"(?m)^(?!.*(?:\*\w+|,.*,.*,[^(]*) ?=[^=]*lstsq).*lstsq\(.*\)\s*(?:#.*)?$",
    ),
    Family(
        "solve-tall-matrix",
        r"LinAlgError: Last 2 dimensions of the array must be square|ValueError: .*square matrix",
        "Only a square matrix has an inverse or a system with one exact solution, and this one "
        "is not square.",
        "With more equations than unknowns, none fits them all. Which square system gives the "
        "best compromise?",
        line=r"solve|inv",
    ),
    Family(
        "singular-matrix",
        r"LinAlgError: .*(?:[Ss]ingular|not positive definite)",
        "The matrix is singular: one of its columns is a combination of the others.",
        "Print it and its shape. Look for a repeated column, or a product in the wrong order.",
    ),
    Family(
        "star-for-matmul",
        r"ValueError: operands could not be broadcast together with shapes (\(\d+,\d+\)) (\S+)",
        "`*` multiplies entry by entry, so it cannot combine shapes {0} and {1}.",
        "For a matrix product, use `@`.",
        line=TIMES,
    ),
    Family(
        "shape-mismatch",
        r"ValueError: .*(?:broadcast|mismatch in its core|not aligned|same number of dimensions"
        r"|must match exactly|cannot reshape|same shape|same length)|LinAlgError: Incompatible",
        "The shapes on this line do not fit together.",
        "A product needs the inner sizes to agree, and a sum needs equal shapes. Is a transpose "
        "missing, or an order reversed?",
    ),
    Family(
        "not-a-matrix",
        r"LinAlgError: \d-dimensional array given|AxisError|ValueError: .*not have enough dim",
        "This needs a matrix, but it was given a flat array or a single number.",
        "`np.column_stack` makes columns into a matrix, and `.reshape(-1, 1)` makes one column.",
    ),
    Family(
        "array-not-number",
        r"ValueError: setting an array element with a sequence\.$",
        "One entry of an array is given a whole array, perhaps one that holds a single number.",
        "Take the number out with `.item()`, or make a column flat with `.ravel()`.",
        line=r"\]\s*[-+*/]?=(?!=)",
    ),
    Family(
        "ragged-array",
        r"ValueError: setting an array element with a sequence",
        "The entries of an array must all have one shape, and these do not.",
        "Check that each row is as long as the others, and that each entry is a single number.",
    ),
    Family(
        "text-not-number",
        r"TypeError: can't multiply sequence",
        "Text is multiplied on this line, as if it were a number.",
        "What is read from a file or a keyboard is text. Convert it with `float(...)`.",
        kinds=r"^(?!.*\b(?:list|tuple)\b).*\bstr\b",
    ),
    Family(
        "list-not-array",
        r"TypeError: (?:unsupported operand .*'list'|can't multiply sequence|can only concatenate "
        r"list|list indices must be integers or slices, not tuple)|AttributeError: 'list' object",
        "A Python list is used as if it were an array. Lists do no arithmetic.",
        "Convert it with `np.array(...)` first.",
    ),
    Family(
        "array-not-number",
        r"TypeError: (?:.*ndarray doesn't define __round__|unsupported format string passed to "
        r"numpy|only (?:size-1|length-1|0-dimensional) arrays)|ValueError: The truth value of an",
        "This needs one number, but it was given a whole array.",
        "Pick an entry, add the entries up, or use numpy's version, such as `np.round`.",
    ),
    Family(
        "missing-brackets",
        r"TypeError: (?:array\(\) takes|Field elements must be|Cannot interpret '.*' as a data type"
        r"|\w*stack\(\) takes)",
        "This function takes its items, or its shape, as one list or tuple.",
        "Put another pair of brackets around them.",
    ),
    Family(
        "in-linalg",
        r"AttributeError: module 'numpy' has no attribute '(inv|pinv|solve|lstsq|qr|svd|det|norm"
        r"|cond|matrix_rank|cholesky|eig)'",
        "`{0}` is in numpy's linear algebra module.",
        "Write `np.linalg.{0}`.",
    ),
    Family(
        "not-called",
        r"TypeError: .*'(?:builtin_function_or_method|method|function|numpy\._ArrayFunction\w+)'",
        "A function is used here without being called.",
        "Add round brackets after its name, as in `y.mean()`.",
    ),
    Family(
        "no-value",
        r"(?:TypeError|AttributeError): .*NoneType",
        "A value on this line is `None`.",
        "Look for a function with no `return`, or a placeholder that you have not replaced.",
    ),
    Family(
        "unfinished",
        r"NotImplementedError|(?:TypeError|AttributeError): .*ellipsis",
        "A placeholder from the starter is still here.",
        "Replace it with your own code.",
    ),
    Family(
        "text-not-number",
        r"TypeError: (?:can only concatenate str|unsupported operand .*'str')|UFuncTypeError"
        r"|UFuncNoLoopError|ValueError: (?:could not convert string|invalid literal for int)",
        "Text and numbers are mixed on this line.",
        "Print with an f-string. When reading, skip any header and convert with `float(...)`.",
    ),
    Family(
        "bad-index",
        r"IndexError|TypeError: .*(?:not subscriptable|indices must be)",
        "An index on this line does not exist.",
        "Indices are whole numbers that start at 0, so the last of n entries is n − 1.",
    ),
    Family(
        "unpacking",
        r"ValueError: (?:too many|not enough) values to unpack|TypeError: cannot unpack",
        "The number of names on the left differs from the number of values on the right.",
        "Print the right-hand side to see what it holds.",
    ),
    Family(
        "division-by-zero",
        r"ZeroDivisionError",
        "This line divides by zero.",
        "Print the divisor. Deviations from a mean add up to zero unless they are squared first.",
    ),
    Family(
        "missing-file",
        r"FileNotFoundError",
        "The script opens a file that is not there. It runs in a folder of its own.",
        "Use the data as the exercise gives it, and name any data file without a path.",
    ),
    Family(
        "not-permitted",
        r"PermissionError|OSError: \[Errno (?:1|13|38)\]",
        "Scripts may use files in their own folder only, with no network and no other programs.",
        "Remove that part. The exercise does not need it.",
    ),
    Family(
        "endless-recursion",
        r"RecursionError",
        "A function keeps calling itself, or an expression is nested too deeply.",
        "Check that it has a case in which it stops.",
    ),
    Family(
        "missing-function",
        r"MissingFunction",
        "The script does not define the function that the exercise calls.",
        "Keep the starter's `def` line as it is, at the left margin.",
    ),
)
OTHER = Family(
    "",
    "",
    "This line raised an error.",
    "Print the values on this line to see what they hold.",
)


def explain(crash: Crash, source: str, packages: str) -> Note:
    """`source` is the text of the file that raised."""
    lines = source.split("\n")
    code = lines[crash.line - 1][:500] if crash.line and 0 < crash.line <= len(lines) else ""
    error = f"{crash.type}: {crash.message}".removesuffix(": ")[:600]
    family, groups = OTHER, tuple[str, ...]()
    for option in FAMILIES:
        match = re.search(rf"^[\w.]*?(?:{option.error})", error, re.DOTALL)
        if (
            match
            and re.search(option.line, f"{code}\n{crash.inside}")
            and re.search(option.kinds, " ".join(crash.variables.values()))
            and re.search(
                option.script, "\n".join(line[:300] for line in lines[:2000] if "lstsq" in line)
            )
        ):
            family, groups = option, match.groups("")
            break
    name = groups[0] if groups else ""
    fields = {
        "packages": packages,
        "import_line": MODULES.get(name, ""),
        "nearest": _nearest(name, source) if family.id == "undefined-name" else "",
    }
    held = [
        f"{name} is {kind}"
        for name, kind in crash.variables.items()
        if "(" in kind or " of " in kind
    ]
    where = f"In {crash.file}, line {crash.line}:" if crash.file else ""
    detail = [where, clipped(code.strip(), 200), clipped(error, 400), clipped(", ".join(held), 300)]
    return Note(
        family.id,
        family.message.format(*groups, **fields),
        family.next_step.format(*groups, **fields),
        crash.line if code and not crash.file else None,
        "\n".join(filter(None, detail)),
    )


def _nearest(name: str, source: str) -> str:
    from difflib import get_close_matches

    known = set(re.findall(r"\b([^\W\d]\w{0,40}) ?=(?!=)", source[:100_000])) - {name}
    close = [other for other in known if other.lower() == name.lower()]
    close = sorted(close) or get_close_matches(name, sorted(known), n=1, cutoff=0.7)
    return f"Did you mean `{close[0]}`? " if close else ""
