import numpy as np

x = np.array([1., 2., 3.])
y = np.array([3., 5., 8.])

A = np.column_stack([x, np.ones_like(x)])
gram, moment = A.T @ A, A.T @ y
beta = np.linalg.solve(gram, moment)
print("AtA =", np.round(gram, 4))
print("Aty =", np.round(moment, 4))
print("beta =", np.round(beta, 4))
