import csv

import numpy as np

with open("flats.csv", newline="") as file:
    flats = list(csv.DictReader(file))
X = np.array([[1, float(flat["area"]), float(flat["age"])] for flat in flats])
y = np.array([float(flat["rent"]) for flat in flats])
b = np.linalg.inv(X.T @ X) @ X.T @ y
errors = y - X @ b
print(f"intercept = {b[0]:.4f}\narea = {b[1]:.4f}\nage = {b[2]:.4f}")
print(f"R^2 = {1 - errors.var() / y.var():.4f}")
print(f"RMSE = {errors.std():.4f}")
