import numpy as np

rows = [{"x": 0, "y": 1}, {"x": 1, "y": 4}, {"x": 2, "y": 4}, {"x": 3, "y": 7}]
x = np.array([row["x"] for row in rows], float)
y = np.array([row["y"] for row in rows], float)
A = np.column_stack([np.ones_like(x), x])
beta = np.linalg.solve(A.T @ A, A.T @ y)
print(f"beta0={round(beta[0], 4)}, beta1={round(beta[1], 4)}")
r2 = 1 - np.sum((y - A @ beta) ** 2) / np.sum((y - y.mean()) ** 2)
print(f"R^2: {round(r2, 4)}")
