import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
observed = [1, 4, 4, 7]
predicted = [beta[0] + beta[1] * value for value in (0, 1, 2, 3)]
mean = sum(observed) / 4
rss = sum((o - p) ** 2 for o, p in zip(observed, predicted))
print("R^2:", round(1 - rss / sum((o - mean) ** 2 for o in observed), 4))
