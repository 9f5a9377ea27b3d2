import numpy as np

x = np.array([41., 42., 44., 45., 47., 48.])
y = np.array([7.9, 8.6, 9.1, 10.4, 10.9, 12.2])
A = np.column_stack([np.ones_like(x), x])

u, d, vh = np.linalg.svd(A, False)
plus = np.linalg.multi_dot([vh.T, np.linalg.inv(np.diag(d)), u.T])
print("singular values =", d.round(4))
print("condition number =", (d.max() / d.min()).round(1))
print("beta =", plus.dot(y).round(4))
