import numpy as np

x = np.array([2., 3., 5., 6., 8., 9., 11., 12.])
z = np.array([14., 71., 8., 33., 52., 5., 27., 60.])
y = np.array([48., 55., 52., 66., 64., 77., 73., 85.])


R = np.corrcoef([y, x, z])
one = R[0, 1] ** 2
two = (R[0, 1] ** 2 + R[0, 2] ** 2 - 2 * R[0, 1] * R[0, 2] * R[1, 2]) / (1 - R[1, 2] ** 2)
n = len(y)
print("R^2 without z = %.4f" % one)
print("R^2 with z = %.4f" % two)
print("adjusted without z = %.4f" % (one - (1 - one) / (n - 2)))
print("adjusted with z = %.4f" % (two - (1 - two) * 2 / (n - 3)))
print("answer: %s" % "D")
