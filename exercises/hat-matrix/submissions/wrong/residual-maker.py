import numpy as np

x = np.array([0., 1., 3., 4., 7.])
y = np.array([2., 5., 4., 8., 11.])
A = np.column_stack([np.ones_like(x), x])

H = np.eye(5) - A @ np.linalg.inv(A.T @ A) @ A.T
print("H =", np.round(H, 4))
print("fitted =", np.round(H @ y, 4))
print("trace =", round(np.trace(H), 4))
