import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
line = np.polynomial.Polynomial.fit(x, y, 1)
print(f"beta0={round(line.coef[0], 4)}, beta1={round(line.coef[1], 4)}")
print(f"R^2: {1 - np.sum((y - line(x)) ** 2) / np.sum((y - y.mean()) ** 2):.4f}")
