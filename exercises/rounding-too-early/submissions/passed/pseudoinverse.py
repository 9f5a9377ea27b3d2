import numpy as np

x = np.array([4., 4.5, 5., 5.5, 6., 6.5, 7.])
y = np.array([33., 42., 45., 51., 53., 61., 62.])
A = np.column_stack([np.ones_like(x), x])

plus = np.linalg.pinv(A)
np.set_printoptions(precision=4, suppress=True)
print("inverse =", plus @ plus.T)
print("beta =", plus @ y)
