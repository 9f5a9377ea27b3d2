import numpy as np

y = np.array([4., 9., 5., 12., 7.])
ones = np.ones_like(y)

c = (ones @ y) / (ones @ ones)
residuals = y - c
print("c =", round(c, 4))
print("residuals =", np.round(residuals, 4))
print("RSS =", round(np.sum(residuals**2) / len(y), 4))
