import numpy as np

X = np.array([[2., 3., 7.], [4., 4., 5.], [5., 7., 6.], [7., 6., 2.],
              [8., 10., 4.], [10., 9., 3.], [12., 13., 1.]])
y = np.array([7.1, 9.8, 13.9, 13.2, 19.5, 20.4, 25.3])

centred = X - X.mean(axis=0)
first = centred.T @ y
K = np.linalg.qr(np.c_[first, centred.T @ centred @ first])[0]
b = K @ np.linalg.lstsq(centred @ K, y - y.mean(), rcond=None)[0]
print(f"first weights = {(first / np.sqrt(first @ first)).round(4)}")
print(f"beta = {np.r_[np.mean(y - X @ b), b].round(4)}")
