import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)

r = y - A @ beta
r2 = 1 - np.sum(r**2) / np.var(y)
print("residuals:", np.round(r, 4))
print("R^2:", round(r2, 4))
print("dot with ones:", round(A[:, 0] @ r, 4))
print("dot with x:", round(A[:, 1] @ r, 4))
