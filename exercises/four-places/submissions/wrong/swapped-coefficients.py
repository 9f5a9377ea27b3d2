import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])

intercept, slope = np.polyfit(x, y, 1)
print(f"intercept={intercept:.4f}, slope={slope:.4f}")
