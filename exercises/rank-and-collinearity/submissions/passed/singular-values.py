import numpy as np

A = np.array([[1, 4, 1], [2, 3, 1], [3, 2, 1]])
u = np.array([2, 1, 3])
v = np.array([3, 2, -2])

rank = int(np.sum(np.linalg.svd(A, compute_uv=False) > 1e-9))
print(f"rank = {rank}")
for name, amounts in (("Au", u), ("Av", v)):
    print(f"{name} = {sum(amount * column for amount, column in zip(amounts, A.T))}")
