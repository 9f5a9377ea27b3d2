import sys

import numpy as np

x, y = np.loadtxt(sys.stdin, unpack=True)

dx, dy = x - x.mean(), y - y.mean()
slope = (dx @ dy) / (dx @ dx)
r = (dx @ dy) / np.sqrt((dx @ dx) * (dy @ dy))
print("intercept =", int(y.mean() - slope * x.mean()))
print("slope =", round(slope, 4))
print("r =", round(r, 4))
