import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
print(f"beta1={x @ y / (x @ x):.4f}")
print(f"R^2: {np.corrcoef(x, y)[0, 1] ** 2:.4f}")
