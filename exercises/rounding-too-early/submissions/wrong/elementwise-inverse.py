import numpy as np

x = np.array([4., 4.5, 5., 5.5, 6., 6.5, 7.])
y = np.array([33., 42., 45., 51., 53., 61., 62.])
A = np.column_stack([np.ones_like(x), x])

inverse = 1 / (A.T @ A)
beta = inverse @ (A.T @ y)
print("inverse =", np.round(inverse, 4))
print("beta =", np.round(beta, 4))
