"""Seeded classes for `fit-a-line`: no two syntax trees alike, and three scripts in ten wrong."""

import ast
import random

DATA = [
    "{x} = np.array([0., 1., 2., 3.])\n{y} = np.array([1., 4., 4., 7.])",
    "{x} = np.array([0, 1, 2, 3], dtype=float)\n{y} = np.array([1, 4, 4, 7], dtype=float)",
    "{x}, {y} = np.array([0., 1., 2., 3.]), np.array([1., 4., 4., 7.])",
    "{x} = np.asarray((0.0, 1.0, 2.0, 3.0))\n{y} = np.asarray((1.0, 4.0, 4.0, 7.0))",
]
DESIGN = [
    "{A} = np.column_stack([np.ones_like({x}), {x}])",
    "{A} = np.vstack([np.ones(len({x})), {x}]).T",
    "{A} = np.vander({x}, 2, increasing=True)",
    "{A} = np.c_[np.ones(4), {x}]",
    "{A} = np.array([[1, value] for value in {x}])",
]
FIT = [
    "{b} = np.linalg.solve({A}.T @ {A}, {A}.T @ {y})",
    "{b} = np.linalg.inv({A}.T @ {A}) @ {A}.T @ {y}",
    "{b} = np.linalg.lstsq({A}, {y}, rcond=None)[0]",
    "{b} = np.linalg.pinv({A}).dot({y})",
    "Q, R = np.linalg.qr({A})\n{b} = np.linalg.solve(R, Q.T @ {y})",
    "{b} = np.polyfit({x}, {y}, 1)[::-1]",
]
SUMS = [
    "{r} = {y} - {A} @ {b}\nrss = {r} @ {r}\ntss = np.sum(({y} - {y}.mean()) ** 2)",
    "{r} = {y} - {A}.dot({b})\nrss = np.sum({r} ** 2)\ntss = len({y}) * np.var({y})",
    "rss = (({y} - {b}[0] - {b}[1] * {x}) ** 2).sum()\ntss = (({y} - np.mean({y})) ** 2).sum()",
    "{r} = {A} @ {b} - {y}\nrss = np.linalg.norm({r}) ** 2\n"
    "tss = sum((value - {y}.mean()) ** 2 for value in {y})",
]
R2 = ["{s} = 1 - rss / tss", "{s} = (tss - rss) / tss"]
PRINT = [
    'print(f"beta0={{round({b}[0], 4)}}, beta1={{round({b}[1], 4)}}")\n'
    'print(f"R^2: {{round({s}, 4)}}")',
    'print(f"beta0={{round({b}[0], 4)}}, beta1={{round({b}[1], 4)}}")\n'
    'print("R^2:", round({s}, 4))',
    'print("beta0={{}}, beta1={{}}".format(*np.round({b}, 4)))\n'
    'print("R^2: " + str(round({s}, 4)))',
]
WRONG_FIT = [
    "{b} = np.polyfit({x}, {y}, 1)",
    "{b} = np.array([0, {x} @ {y} / ({x} @ {x})])",
    "{b} = ({A}.T @ {A}) ** -1 @ {A}.T @ {y}",
    "{b} = np.linalg.solve({A}.T @ {A} + np.diag([0.3, 2]), {A}.T @ {y})",
]
WRONG_R2 = [
    "{s} = rss / tss",
    "{s} = np.corrcoef({x}, {y})[0, 1]",
    "{s} = 1 - rss / ({y} @ {y})",
    "{s} = 1 - rss / (tss + 1)",
    "{s} = 0.9",
    "{s} = 1 - rss ^ 2",
]
NAMES = {
    "x": ["x", "xs", "t", "hours"],
    "y": ["y", "ys", "marks"],
    "A": ["A", "X", "design"],
    "b": ["beta", "coef", "w"],
    "r": ["res", "e", "residuals"],
    "s": ["r2", "score", "r_squared"],
}


def shape(source):
    """The syntax tree without its names, which alone do not make a script distinct."""
    nodes = ast.walk(ast.parse(source))
    return hash(tuple((type(n), getattr(n, "attr", None)) for n in nodes))


def scripts(count, seed=1):
    """Pairs of a script and whether it is right."""
    rng, seen = random.Random(seed), set()
    while len(seen) < count:
        right = len(seen) % 10 >= 3
        in_fit = not right and rng.random() < 0.4
        steps = (
            DATA,
            DESIGN,
            WRONG_FIT if in_fit else FIT,
            SUMS,
            R2 if right or in_fit else WRONG_R2,
        )
        names = {key: rng.choice(options) for key, options in NAMES.items()}
        body = "\n".join(rng.choice(step) for step in (*steps, PRINT)).format(**names)
        if wrapping := rng.choice(["", "", "main()", 'if __name__ == "__main__":\n    main()']):
            body = "def main():\n    " + body.replace("\n", "\n    ") + "\n\n\n" + wrapping
        source = f"# Least squares, attempt {rng.randrange(10**6)}\nimport numpy as np\n\n{body}\n"
        if shape(source) not in seen:
            seen.add(shape(source))
            yield source, right


def write_class(folder, count):
    """Returns the students whose scripts are right."""
    folder.mkdir(parents=True)
    right = set()
    for number, (source, is_right) in enumerate(scripts(count)):
        (folder / f"s{number:05}.py").write_text(source)
        right |= {f"s{number:05}"} if is_right else set()
    return right
