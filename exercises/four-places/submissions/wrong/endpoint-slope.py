import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])

slope = (y[-1] - y[0]) / (x[-1] - x[0])
print(f"intercept={y[0] - slope * x[0]:.4f}, slope={slope:.4f}")
