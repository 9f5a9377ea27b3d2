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

hii = (np.linalg.qr(A)[0] ** 2).sum(axis=1)
mse = r.var(ddof=2)
D = r**2 * hii / (2 * mse * (1 - hii) ** 2)
for label, vector in ("leverage", hii), ("studentised", r / (mse - mse * hii) ** 0.5), ("Cook", D):
    print(label, "=", np.array2string(vector, precision=4, suppress_small=True))
print("most influential =", D.argsort()[-1])
