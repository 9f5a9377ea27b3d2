import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
beta = np.linalg.solve([[4, 6], [6, 14]], [16, 33])
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
res = y - beta[0] - beta[1] * x
print(f"R^2: {round(1 - res @ res / np.sum((y - y.mean()) ** 2), 4)}")
