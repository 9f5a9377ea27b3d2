import numpy as np

x = np.array([0., 1., 2., 3., 5., 6.])
y = np.array([1.2, 2.9, 3.1, 5.8, 11.4, 16.3])
A = np.column_stack([np.ones_like(x), x, x**2])

both = np.linalg.qr(np.c_[A, y], mode="r")[:3]
for i in range(3):
    if both[i, i] < 0:
        both[i] = -both[i]
print("R =", both[:, :3].round(4).tolist())
print("Qty =", both[:, 3].round(4).tolist())
print("beta =", np.linalg.solve(both[:, :3], both[:, 3]).round(4).tolist())
