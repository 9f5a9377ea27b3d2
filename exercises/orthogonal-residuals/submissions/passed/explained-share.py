import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)

fitted = np.array([beta[0] + beta[1] * value for value in x])
print("residuals:", np.around(y - fitted, 4))
print("R^2:", round(fitted.var() / y.var(), 4))
print("dot with ones:", abs(round(sum(y - fitted), 4)))
print("dot with x:", abs(round(sum((y - fitted) * x), 4)))
