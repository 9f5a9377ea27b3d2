import numpy as np

u, v = np.array([(2, 4), (0, 1), (3, 7), (1, 4)]).T
b1, b0 = np.polyfit(u, v, 1)
print(f"beta0={b0:.4f}, beta1={b1:.4f}")
print(f"R^2: {np.corrcoef(u, v)[0, 1] ** 2:.4f}")
