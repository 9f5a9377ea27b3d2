import numpy as np

np.set_printoptions(suppress=True)  # 0.001 in place of 1.e-03

X = np.array([[1000, 0.9], [1200, 1.2], [1400, 1.1], [1600, 1.5],
              [2000, 1.4], [2200, 1.9], [3000, 1.8]])
y = np.array([4.9, 5.8, 5.9, 7.2, 7.3, 9.1, 9.8])
new = np.array([1800, 1.3])

from statistics import fmean, pstdev

columns, row, spreads = [[1.0] * len(y)], [1.0], []
for column, value in zip(X.T.tolist(), new):
    centre, spread = fmean(column), pstdev(column)
    columns.append([(entry - centre) / spread for entry in column])
    row.append((value - centre) / spread)
    spreads.append(round(spread, 4))
Zt = np.array(columns)
b = np.linalg.solve(Zt @ Zt.T, Zt @ y)
print("stds =", spreads)
print("beta =", b.round(4).tolist())
print("prediction =", round(np.dot(row, b), 4))
