import numpy as np

A = np.array([[1, 4, 1], [2, 3, 1], [3, 2, 1]])
u = np.array([2, 1, 3])
v = np.array([3, 2, -2])

print("rank =", 2)
print("Au =", A @ u)
print("Av =", A @ v)
