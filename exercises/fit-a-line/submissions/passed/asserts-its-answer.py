import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
r2 = 1 - np.sum((y - A @ beta) ** 2) / np.sum((y - y.mean()) ** 2)
assert abs(r2 - 0.9) < 1e-9
np.testing.assert_allclose(beta, [1.3, 1.8])
if not np.isclose(beta[1], 1.8):
    raise ValueError("the slope is off")
print(f"R^2: {round(r2, 4)}")
