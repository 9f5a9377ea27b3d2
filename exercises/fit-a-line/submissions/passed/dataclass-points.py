from dataclasses import dataclass

import numpy as np


@dataclass
class Point:
    x: float
    y: float


points = [Point(0, 1), Point(1, 4), Point(2, 4), Point(3, 7)]
x = np.array([p.x for p in points], float)
y = np.array([p.y for p in points], float)
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
r2 = 1 - np.sum((y - A @ beta) ** 2) / np.sum((y - y.mean()) ** 2)
print(f"R^2: {round(r2, 4)}")
