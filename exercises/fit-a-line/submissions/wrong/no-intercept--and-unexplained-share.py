import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
beta = [0.0, x @ y / (x @ x)]
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
print(f"R^2: {np.sum((y - beta[1] * x) ** 2) / np.sum((y - y.mean()) ** 2):.4f}")
