import numpy as np

x = np.array([0., 1., 2., 3., 5., 6.])
y = np.array([1.2, 2.9, 3.1, 5.8, 11.4, 16.3])
A = np.column_stack([np.ones_like(x), x, x**2])

Q, R = np.linalg.qr(A)
qty = Q.T @ y
beta = np.linalg.solve(R, qty)
print("R =", np.round(R, 4))
print("Qty =", np.round(qty, 4))
print("beta =", np.round(beta, 4))
