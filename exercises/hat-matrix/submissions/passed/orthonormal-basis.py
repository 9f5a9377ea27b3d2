import numpy as np

x = np.array([0., 1., 3., 4., 7.])
y = np.array([2., 5., 4., 8., 11.])
A = np.column_stack([np.ones_like(x), x])

Q = np.linalg.qr(A)[0]
P = sum(np.outer(q, q) for q in Q.T)
print(f"H =\n{P.round(4)}")
print(f"fitted = {(Q @ (Q.T @ y)).round(4)}")
print(f"trace = {P.diagonal().sum():.4f}")
