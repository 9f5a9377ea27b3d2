import numpy as np

x = np.array([float(word) for word in "0 1 2 3".split()])
y = np.array(list(map(float, "1.0, 4.0, 4.0, 7.0".split(","))))
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
r2 = 1 - np.sum((y - A @ beta) ** 2) / np.sum((y - y.mean()) ** 2)
print(f"R^2: {round(r2, 4)}")
