import numpy as np

x = np.array([2., 3., 5., 6., 8., 9., 11., 12.])
z = np.array([14., 71., 8., 33., 52., 5., 27., 60.])
y = np.array([48., 55., 52., 66., 64., 77., 73., 85.])


Q, _ = np.linalg.qr(np.c_[np.ones(8), x, z])
r2 = np.cumsum((Q.T @ y)[1:] ** 2) / (8 * y.var())
adjusted = 1 - (1 - r2) * 7 / np.array([6, 5])
for name, (before, after) in (("R^2", r2), ("adjusted", adjusted)):
    print(f"{name} without z = {before:.4f}")
    print(f"{name} with z = {after:.4f}")
print("answer: D")
