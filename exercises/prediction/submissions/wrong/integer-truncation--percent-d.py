import numpy as np

x = np.array([2., 3., 5., 7., 9.])
y = np.array([4., 5., 7., 10., 15.])
x_new = 8

A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)
prediction = beta[0] + beta[1] * x_new
print("beta =", np.round(beta, 4))
print("prediction = %d" % prediction)
