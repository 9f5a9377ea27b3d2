import numpy as np


def report(u, v):
    slope, intercept = np.polyfit(u, v, 1)
    print(f"beta0={intercept:.4f}, beta1={slope:.4f}")
    print(f"R^2: {np.corrcoef(u, v)[0, 1] ** 2:.4f}")


report([0, 1, 2, 3], [1, 4, 4, 7])
print("A perfect line, as a check:")
report([1, 2, 3], [2, 4, 6])
