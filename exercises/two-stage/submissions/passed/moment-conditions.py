import numpy as np

z = np.array([0., 0., 1., 1., 2., 2., 3., 3.])
x = np.array([1., 4., 3., 7., 5., 9., 8., 11.])
y = np.array([48., 63., 53., 70., 55., 75., 64., 78.])

Z, X = np.c_[np.ones(8), z], np.c_[np.ones(8), x]
estimate = np.linalg.solve(Z.T @ X, Z.T @ y)
errors = y - X @ estimate
print("first stage =", np.polyfit(z, x, 1)[::-1].round(4))
print("beta =", estimate.round(4))
print("RSS =", (errors @ errors).round(4))
