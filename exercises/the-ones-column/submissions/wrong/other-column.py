import numpy as np

x = np.array([1., 2., 4., 5., 8.])
y = np.array([3., 4., 13., 8., 14.])

A = np.column_stack([np.ones_like(x), x])
fitted = A @ np.linalg.solve(A.T @ A, A.T @ y)
print("fitted =", np.round(fitted, 4))
print("residuals =", np.round(y - fitted, 4))
print("answer: D")
