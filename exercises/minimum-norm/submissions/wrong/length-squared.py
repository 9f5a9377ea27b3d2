import numpy as np

clay = np.array([1., 1., 1., 0., 0., 0., 0.])
sand = np.array([0., 0., 0., 1., 1., 1., 1.])
y = np.array([12.1, 14.3, 13.5, 8.2, 9.9, 7.4, 9.0])
A = np.column_stack([np.ones_like(y), clay, sand])

beta = np.linalg.pinv(A, rcond=1e-10) @ y
print("rank =", np.linalg.matrix_rank(A))
print("beta =", np.round(beta, 4))
print("length =", round(beta @ beta, 4))
