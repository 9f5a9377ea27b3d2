import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])

A = np.column_stack([np.ones_like(x), x, x ^ 2])
b0, b1, b2 = np.linalg.solve(A.T @ A, A.T @ y)
print(f"quadratic fit: {b0:.4f} + {b1:.4f}x + {b2:.4f}x^2")
