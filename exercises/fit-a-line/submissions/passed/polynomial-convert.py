import numpy as np

from numpy.polynomial import Polynomial

x: np.ndarray = np.r_[0, 1, 2, 3]
y: np.ndarray = np.r_[1, 4, 4, 7]
line = Polynomial.fit(x, y, 1)
b0, b1 = line.convert().coef
print("beta0=", round(b0, 4), ", beta1=", round(b1, 4), sep="")
print("R^2:", np.round(1 - np.sum((y - line(x)) ** 2) / np.sum((y - y.mean()) ** 2), 4))
