import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)

errors = y - np.polyval(beta[::-1], x)
ones, along_x = A.T @ errors
print(f"residuals: {errors.round(4).tolist()}")
print(f"R^2: {np.corrcoef(x, y)[0, 1] ** 2:.4f}")
print(f"dot with ones: {ones:.4f}")
print(f"dot with x: {along_x:.4f}")
