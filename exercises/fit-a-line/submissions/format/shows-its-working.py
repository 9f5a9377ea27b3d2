import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
res = y - A @ beta
print("A =", A, sep="\n")
print("residuals:", res)
print("RSS:", res @ res, "TSS:", np.sum((y - y.mean()) ** 2))
print(f"The fit explains R² = {1 - res @ res / np.sum((y - y.mean()) ** 2):.4f} of the variance.")
