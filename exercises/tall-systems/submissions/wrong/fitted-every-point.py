import numpy as np

x = np.array([1., 3., 4., 6.])
y = np.array([2., 7., 8., 15.])
A = np.column_stack([np.ones_like(x), x])

beta = np.polyfit(x, y, 1)[::-1]
print("beta =", np.round(beta, 4))
print("misses =", np.round(y - A @ beta, 4))
print("answer: C")
