import numpy as np

x = np.array([10., 20., 35., 50., 70.])
Y = np.array([[1.3, 20.9], [2.2, 21.4], [4.5, 23.1], [5.8, 23.7], [8.6, 25.8]])

intercepts, slopes, sums = [], [], []
for response in Y.T:
    slope, intercept = np.polyfit(x, response, 1)
    intercepts.append(intercept)
    slopes.append(slope)
    sums.append(sum((response - intercept - slope * x) ** 2))
print("B =", np.round([intercepts, slopes], 4).tolist())
print("RSS =", np.round(sums, 4).tolist())
