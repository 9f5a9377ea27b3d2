import numpy as np

x = np.array([1., 2., 3.])
y = np.array([3., 5., 8.])

dx, dy = x - x.mean(), y - y.mean()
sxx, sxy = np.mean(dx * dx), np.mean(dx * dy)
slope = sxy / sxx
intercept = y.mean() - slope * x.mean()
print("Sxx =", round(sxx, 4))
print("Sxy =", round(sxy, 4))
print("slope =", round(slope, 4))
print("intercept =", round(intercept, 4))
