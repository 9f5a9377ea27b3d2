import numpy as np

x = np.array([41., 42., 44., 45., 47., 48.])
y = np.array([7.9, 8.6, 9.1, 10.4, 10.9, 12.2])
A = np.column_stack([np.ones_like(x), x])

s = np.sqrt(np.linalg.eigvalsh(A.T @ A))[::-1]
print("singular values =", np.round(s, 4))
print("condition number =", round(s[0] / s[-1], 1))
print("beta =", np.round(np.linalg.solve(A.T @ A, A.T @ y), 4))
