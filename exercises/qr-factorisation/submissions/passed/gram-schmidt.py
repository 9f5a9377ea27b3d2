import numpy as np

x = np.array([0., 1., 2., 3., 5., 6.])
y = np.array([1.2, 2.9, 3.1, 5.8, 11.4, 16.3])
A = np.column_stack([np.ones_like(x), x, x**2])

Q, R = A.copy(), np.zeros((3, 3))
for j in range(3):
    for i in range(j):
        R[i, j] = Q[:, i] @ Q[:, j]
        Q[:, j] -= R[i, j] * Q[:, i]
    R[j, j] = np.sqrt(Q[:, j] @ Q[:, j])
    Q[:, j] /= R[j, j]
c, beta = Q.T @ y, np.zeros(3)
for i in (2, 1, 0):
    beta[i] = (c[i] - R[i] @ beta) / R[i, i]
print(f"R = {R.round(4)}\nQty = {c.round(4)}\nbeta = {beta.round(4)}")
