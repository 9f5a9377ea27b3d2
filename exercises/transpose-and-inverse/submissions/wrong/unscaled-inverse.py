import numpy as np

A = np.array([[1., 2.], [3., 5.], [4., 9.]])
M = np.array([[4., 7.], [2., 6.]])

(a, b), (c, d) = M
determinant = a * d - b * c
inverse = np.array([[d, -b], [-c, a]])
print("transpose =", A.T)
print("determinant =", round(determinant, 4))
print("inverse =", np.round(inverse, 4))
