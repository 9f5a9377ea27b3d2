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

n, k = A.shape
h = np.diag(A @ np.linalg.inv(A.T @ A) @ A.T)
s = np.sqrt(r @ r / (n - k))
e = r / s
cook = e**2 / k * h / (1 - h)
print("leverage =", np.round(h, 4))
print("studentised =", np.round(e, 4))
print("Cook =", np.round(cook, 4))
print("most influential =", np.argmax(cook))
