import numpy as np

z = np.array([0., 0., 1., 1., 2., 2., 3., 3.])
x = np.array([1., 4., 3., 7., 5., 9., 8., 11.])
y = np.array([48., 63., 53., 70., 55., 75., 64., 78.])

Z = np.column_stack([np.ones_like(z), z])
gamma = np.linalg.lstsq(Z, x, rcond=None)[0]
x_hat = Z @ gamma
beta = np.linalg.lstsq(Z, y, rcond=None)[0]
rss = np.sum((y - beta[0] - beta[1] * x) ** 2)
print("first stage =", np.round(gamma, 4))
print("beta =", np.round(beta, 4))
print("RSS =", round(rss, 4))
