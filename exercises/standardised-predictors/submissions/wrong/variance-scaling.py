import numpy as np

np.set_printoptions(suppress=True)  # 0.001 in place of 1.e-03

X = np.array([[1000, 0.9], [1200, 1.2], [1400, 1.1], [1600, 1.5],
              [2000, 1.4], [2200, 1.9], [3000, 1.8]])
y = np.array([4.9, 5.8, 5.9, 7.2, 7.3, 9.1, 9.8])
new = np.array([1800, 1.3])

means, stds = X.mean(axis=0), X.std(axis=0)
A = np.column_stack([np.ones(len(y)), (X - means) / stds**2])
beta = np.linalg.lstsq(A, y, rcond=None)[0]
prediction = beta[0] + ((new - means) / stds**2) @ beta[1:]
print("stds =", np.round(stds, 4))
print("beta =", np.round(beta, 4))
print("prediction =", round(prediction, 4))
