import numpy as np

A = np.array([[1, 9, 7], [8, 1, 2]])
B = np.array([[3, 2, 1, 5], [5, 4, 7, 3], [6, 9, 6, 8]])
C = np.array([[2, 5], [1, 3]])
D = np.array([[4, 1], [7, 6]])

print("AB =", A @ B)
print("C + D =", C + D)
print("CD =", C * D)
