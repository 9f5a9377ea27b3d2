import numpy as np

x = np.array([41., 42., 44., 45., 47., 48.])
y = np.array([7.9, 8.6, 9.1, 10.4, 10.9, 12.2])
A = np.column_stack([np.ones_like(x), x])

from numpy.linalg import cond, svd

left, sigmas, right = svd(A)
beta = sum(left[:, i] @ y / sigma * right[i] for i, sigma in enumerate(sigmas))
print(f"singular values = [{sigmas[0]:.4f}, {sigmas[1]:.4f}]")
print(f"condition number = {cond(A):.1f}")
print(f"beta = [{beta[0]:.4f}, {beta[1]:.4f}]")
