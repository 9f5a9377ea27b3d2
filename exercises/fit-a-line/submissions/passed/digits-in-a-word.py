import numpy as np

u = np.array([int(digit) for digit in "0123"])
v = np.array([int(digit) for digit in "1447"])
b1, b0 = np.polyfit(u, v, 1)
print(f"beta0={b0:.4f}, beta1={b1:.4f}")
print(f"R^2: {np.corrcoef(u, v)[0, 1] ** 2:.4f}")
