import numpy as np

x = np.array([1., 2., 4., 5., 7., 8.])
y = np.array([3.4, 4.1, 9.6, 10.2, 16.3, 15.9])

(b,), (rss,), *_ = np.linalg.lstsq(x.reshape(-1, 1), y, rcond=None)
print(f"slope = {b:.4f}")
print(f"sum of residuals = {y.sum() - b * x.sum():.4f}")
print(f"R^2 = {1 - rss / np.sum(y**2):.4f}")
