import numpy as np

x = np.array([41., 42., 44., 45., 47., 48.])
y = np.array([7.9, 8.6, 9.1, 10.4, 10.9, 12.2])
A = np.column_stack([np.ones_like(x), x])

U, s, Vt = np.linalg.svd(A.T @ A)
beta = Vt.T @ ((U.T @ A.T @ y) / s)
print("singular values =", np.round(s, 4).tolist())
print("condition number =", round(s[0] / s[-1], 1))
print("beta =", np.round(beta, 4))
