import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])

slope = np.corrcoef(x, y)[0, 1]
print(f"intercept={y.mean() - slope * x.mean():.4f}, slope={slope:.4f}")
