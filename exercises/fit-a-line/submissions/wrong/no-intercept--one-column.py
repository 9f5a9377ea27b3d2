import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
slope = np.linalg.lstsq(x[:, None], y, rcond=None)[0][0]
print(f"beta0=0, beta1={slope:.4f}")
print(f"R^2: {1 - np.sum((y - slope * x) ** 2) / np.sum((y - y.mean()) ** 2):.4f}")
