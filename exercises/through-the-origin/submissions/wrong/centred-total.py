import numpy as np

x = np.array([1., 2., 4., 5., 7., 8.])
y = np.array([3.4, 4.1, 9.6, 10.2, 16.3, 15.9])

slope = (x @ y) / (x @ x)
residuals = y - slope * x
r2 = 1 - (residuals @ residuals) / np.sum((y - y.mean()) ** 2)
print("slope =", round(slope, 4))
print("sum of residuals =", round(residuals.sum(), 4))
print("R^2 =", round(r2, 4))
