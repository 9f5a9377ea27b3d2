import numpy as np

A = np.array([[1., 2.], [3., 5.], [4., 9.]])
M = np.array([[4., 7.], [2., 6.]])

adjugate = np.trace(M) * np.eye(2) - M
det = (adjugate @ M)[0, 0]
print(f"transpose = {np.transpose(A)}")
print(f"determinant = {det:.4f}")
print(f"inverse = {(adjugate / det).round(4)}")
