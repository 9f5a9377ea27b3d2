import numpy as np

area, age, rent = np.loadtxt("flats.csv", delimiter=",", skiprows=1, unpack=True)

A = np.column_stack([np.ones_like(area), area, age])
beta = np.linalg.lstsq(A, rent, rcond=None)[0]
rss = np.sum((rent - A @ beta) ** 2)
for label, value in zip(["intercept", "area", "age"], beta):
    print(label, "=", round(value, 4))
print("R^2 =", round(1 - rss / np.sum((rent - rent.mean()) ** 2), 4))
print("RMSE =", round(np.sqrt(rss / (len(rent) - 3)), 4))
