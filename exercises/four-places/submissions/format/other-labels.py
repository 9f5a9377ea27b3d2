import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])

A = np.column_stack([np.ones_like(x), x])
intercept, slope = np.linalg.lstsq(A, y, rcond=None)[0]
print(f"b0={intercept:.4f}, b1={slope:.4f}")
