import numpy as np

x = np.array([1., 2., 3., 4., 5., 6.])
y = np.array([2.9, 5.2, 6.8, 10.1, 9.7, 15.8])
sigma = np.array([0.2, 0.3, 0.2, 0.8, 1.1, 1.5])
A = np.column_stack([np.ones_like(x), x])

w = 1 / sigma
W = np.diag(w)
beta = np.linalg.solve(A.T @ W @ A, A.T @ W @ y)
chi2 = np.sum(w * (y - A @ beta) ** 2)
print("beta =", np.round(beta, 4))
print("chi-squared =", round(chi2, 4))
