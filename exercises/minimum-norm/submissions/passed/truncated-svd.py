import numpy as np

clay = np.array([1., 1., 1., 0., 0., 0., 0.])
sand = np.array([0., 0., 0., 1., 1., 1., 1.])
y = np.array([12.1, 14.3, 13.5, 8.2, 9.9, 7.4, 9.0])
A = np.column_stack([np.ones_like(y), clay, sand])

U, s, Vt = np.linalg.svd(A, full_matrices=False)
kept = s > 1e-9 * s[0]
parts = (U.T @ y)[kept] / s[kept]
print("rank =", kept.sum())
print("beta =", (parts @ Vt[kept]).round(4).tolist())
print("length =", round(sum(parts**2) ** 0.5, 4))
