import numpy as np
from numpy.linalg import lstsq as fit

x = np.array([1., 2., 3.])
y = np.array([3., 5., 8.])

A = np.column_stack([np.ones_like(x), x])
gram, moment = A.T @ A, A.T @ y
beta = fit(A, y, rcond=None)[0]
print("AtA =", np.round(gram, 4))
print("Aty =", np.round(moment, 4))
print("beta =", np.round(beta, 4))
