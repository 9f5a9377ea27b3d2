import numpy as np

x = np.array([1., 2., 3., 4., 5., 6.])
y = np.array([2.9, 5.2, 6.8, 10.1, 9.7, 15.8])
sigma = np.array([0.2, 0.3, 0.2, 0.8, 1.1, 1.5])
A = np.column_stack([np.ones_like(x), x])

beta, (chi2,), *_ = np.linalg.lstsq(A / sigma[:, None], y / sigma, rcond=None)
print(f"beta = {beta.round(4)}\nchi-squared = {chi2:.4f}")
