import numpy as np

rows = []
try:
    while True:
        rows.append([float(word) for word in input().split()])
except EOFError:
    table = np.array([row for row in rows if row])
b1, b0 = np.polyfit(table[:, 0], table[:, 1], 1)
print("intercept = %.4f\nslope = %.4f\nr = %.4f" % (b0, b1, np.corrcoef(table.T)[0, 1]))
