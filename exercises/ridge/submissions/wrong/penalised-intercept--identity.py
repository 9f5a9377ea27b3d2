import numpy as np

X = np.array([[1.0, 1.2], [2.0, 1.9], [3.0, 3.3], [4.0, 3.8], [5.0, 5.1], [6.0, 6.2]])
y = np.array([12.4, 15.1, 15.7, 19.6, 20.2, 22.3])
lam = 2.5
A = np.column_stack([np.ones_like(y), X])

D = np.eye(3)
beta = np.linalg.solve(A.T @ A + lam * D, A.T @ y)
print("beta =", np.round(beta, 4))
print("RSS =", round(np.sum((y - A @ beta) ** 2), 4))
