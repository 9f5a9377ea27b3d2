import numpy as np

np.set_printoptions(suppress=True)  # 0.001 in place of 1.e-03

X = np.array([[1000, 0.9], [1200, 1.2], [1400, 1.1], [1600, 1.5],
              [2000, 1.4], [2200, 1.9], [3000, 1.8]])
y = np.array([4.9, 5.8, 5.9, 7.2, 7.3, 9.1, 9.8])
new = np.array([1800, 1.3])

raw = np.linalg.pinv(np.c_[np.ones(7), X]) @ y
spread = np.sqrt(np.diag(np.cov(X.T, bias=True)))
print(f"stds = {spread.round(4)}")
print(f"beta = {np.r_[y.mean(), raw[1:] * spread].round(4)}")
print(f"prediction = {np.r_[1, new] @ raw:.4f}")
