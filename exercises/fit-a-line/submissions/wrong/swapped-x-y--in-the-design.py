import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
A = np.column_stack([np.ones_like(y), y])
beta = np.linalg.solve(A.T @ A, A.T @ x)
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
print(f"R^2: {1 - np.sum((x - A @ beta) ** 2) / np.sum((x - x.mean()) ** 2):.4f}")
