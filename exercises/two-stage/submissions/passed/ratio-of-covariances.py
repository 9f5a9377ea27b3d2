import numpy as np

z = np.array([0., 0., 1., 1., 2., 2., 3., 3.])
x = np.array([1., 4., 3., 7., 5., 9., 8., 11.])
y = np.array([48., 63., 53., 70., 55., 75., 64., 78.])

S = np.cov([z, x, y])
g, b = S[0, 1] / S[0, 0], S[0, 2] / S[0, 1]
print(f"first stage = [{np.mean(x - g * z):.4f}, {g:.4f}]")
print(f"beta = [{np.mean(y - b * x):.4f}, {b:.4f}]")
print(f"RSS = {len(y) * np.var(y - b * x):.4f}")
