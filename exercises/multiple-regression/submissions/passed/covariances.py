import numpy as np

table = np.genfromtxt("flats.csv", delimiter=",", names=True)
S = np.cov([table["area"], table["age"], table["rent"]], ddof=0)
slopes = np.linalg.solve(S[:2, :2], S[:2, 2])
explained = slopes @ S[:2, 2]
intercept = np.mean(table["rent"] - slopes[0] * table["area"] - slopes[1] * table["age"])
print("intercept = %.4f" % intercept)
print("area = %.4f\nage = %.4f" % tuple(slopes))
print("R^2 = %.4f" % (explained / S[2, 2]))
print("RMSE = %.4f" % (S[2, 2] - explained) ** 0.5)
