import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
b0 = b1 = 0.0
change = 1.0
while change > 0.001:
    before = b1
    b0 = np.mean(y - b1 * x)
    b1 = x @ (y - b0) / (x @ x)
    change = abs(b1 - before)
print(f"beta0={b0:.4f}, beta1={b1:.4f}")
print(f"R^2: {1 - np.sum((y - b0 - b1 * x) ** 2) / np.sum((y - y.mean()) ** 2):.4f}")
