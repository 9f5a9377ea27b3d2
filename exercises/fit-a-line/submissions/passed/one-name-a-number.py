import numpy as np

x0, y0 = 0, 1
x1, y1 = 1, 4
x2, y2 = 2, 4
x3, y3 = 3, 7
u = np.array([x0, x1, x2, x3])
v = np.array([y0, y1, y2, y3])
b1, b0 = np.polyfit(u, v, 1)
print(f"beta0={b0:.4f}, beta1={b1:.4f}")
print(f"R^2: {np.corrcoef(u, v)[0, 1] ** 2:.4f}")
