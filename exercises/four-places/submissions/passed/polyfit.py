import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])

m, c = np.polyfit(x, y, deg=1)
print("intercept=%.4f, slope=%.4f" % (c, m))
