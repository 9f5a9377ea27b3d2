import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])

curve = np.polynomial.Polynomial.fit(x, y, 2)
print("quadratic fit: {:.4f} + {:.4f}x + {:.4f}x^2".format(*curve.coef))
