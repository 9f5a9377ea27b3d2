import numpy as np

x = np.array([10., 20., 35., 50., 70.])
Y = np.array([[1.3, 20.9], [2.2, 21.4], [4.5, 23.1], [5.8, 23.7], [8.6, 25.8]])

coefficients, squares, *_ = np.linalg.lstsq(np.vander(x, 2, increasing=True), Y, rcond=None)
print(f"B = {coefficients.round(4)}\nRSS = {squares.round(4)}")
