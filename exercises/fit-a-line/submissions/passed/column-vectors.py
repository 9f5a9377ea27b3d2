import numpy as np

x = np.array([[0.0], [1.0], [2.0], [3.0]])
y = np.array([1, 4, 4, 7]).reshape(-1, 1)
A = np.hstack([np.ones((4, 1)), x])
beta = np.linalg.pinv(A) @ y
r2 = 1 - ((y - A @ beta) ** 2).sum() / ((y - y.mean()) ** 2).sum()
print(f"beta0={beta[0, 0]:.4f}, beta1={beta[1].item():.4f}\nR^2: {r2:.4f}")
