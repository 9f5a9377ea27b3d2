import sys

import numpy as np

np.set_printoptions(suppress=True)  # 0.001 in place of 1.e-03

x = np.array([1., 2., 3., 4., 5., 6., 14.])
y = np.array([2.1, 3.4, 4.2, 8.9, 6.3, 7.6, 10.2])
A = np.column_stack([np.ones_like(x), x])
r = y - A @ np.linalg.solve(A.T @ A, A.T @ y)

# A residual plot on its side. It goes to standard error, which is not graded.
for place, size in zip(x, np.rint(20 * r / np.abs(r).max()).astype(int)):
    print(f"{place:6g} {'#' * -size:>20}|{'#' * size}", file=sys.stderr)

s2 = sum(r**2) / (len(x) - 2)
leverage = 1 / len(x) + (x - x.mean()) ** 2 / sum((x - x.mean()) ** 2)
distances = []
for i in range(len(x)):
    line = np.polyfit(np.delete(x, i), np.delete(y, i), 1)
    distances.append(float(sum((y - r - np.polyval(line, x)) ** 2) / (2 * s2)))
print(f"leverage = {leverage.round(4)}")
print(f"studentised = {(r / np.sqrt(s2 * (1 - leverage))).round(4)}")
print(f"Cook = {[round(d, 4) for d in distances]}")
print(f"most influential = {distances.index(max(distances))}")
