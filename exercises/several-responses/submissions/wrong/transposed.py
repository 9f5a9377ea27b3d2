import numpy as np

x = np.array([10., 20., 35., 50., 70.])
Y = np.array([[1.3, 20.9], [2.2, 21.4], [4.5, 23.1], [5.8, 23.7], [8.6, 25.8]])

A = np.column_stack([np.ones_like(x), x])
B = np.linalg.solve(A.T @ A, A.T @ Y)
rss = np.sum((Y - A @ B) ** 2, axis=0)
print("B =", np.round(B.T, 4))
print("RSS =", np.round(rss, 4))
