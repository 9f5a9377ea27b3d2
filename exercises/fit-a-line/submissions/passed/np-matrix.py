import numpy as np

A = np.matrix("1 0; 1 1; 1 2; 1 3")
y = np.matrix("1; 4; 4; 7")
beta = (A.T * A).I * A.T * y
e = y - A * beta
d = y - y.mean()
print(f"beta0={beta[0, 0]:.4f}, beta1={beta[1, 0]:.4f}")
print(f"R^2: {1 - (e.T * e)[0, 0] / (d.T * d)[0, 0]:.4f}")
