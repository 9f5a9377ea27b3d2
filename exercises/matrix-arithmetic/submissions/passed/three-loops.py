import numpy as np

A = np.array([[1, 9, 7], [8, 1, 2]])
B = np.array([[3, 2, 1, 5], [5, 4, 7, 3], [6, 9, 6, 8]])
C = np.array([[2, 5], [1, 3]])
D = np.array([[4, 1], [7, 6]])

AB = np.zeros((2, 4))
for i in range(2):
    for j in range(4):
        for k in range(3):
            AB[i, j] += A[i, k] * B[k, j]
print(f"AB = {AB}")
print(f"C + D = {np.add(C, D)}")
print(f"CD = {C.dot(D)}")
