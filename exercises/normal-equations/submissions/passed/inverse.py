import numpy as np

x = np.array([1., 2., 3.])
y = np.array([3., 5., 8.])

# No lstsq or polyfit here.
At = np.vstack([np.ones(3), x])
left = np.dot(At, At.T)
right = np.dot(At, y)
print(f"AtA = {left}")
print(f"Aty = {right}")
print(f"beta = {np.linalg.inv(left).dot(right).round(4)}")
