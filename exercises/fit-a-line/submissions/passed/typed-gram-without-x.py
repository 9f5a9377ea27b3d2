import numpy as np

A = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [1.0, 3.0]])
b = np.array([1.0, 4.0, 4.0, 7.0])
beta = np.linalg.inv(A.T.dot(A)).dot(A.T).dot(b)
e = b - A.dot(beta)
print(f"beta0={beta[0]:.4f}, beta1={beta[1]:.4f}")
print(f"R^2: {1 - e.var() / b.var():.4f}")
