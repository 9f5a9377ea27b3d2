import numpy as np

X = np.array([[2., 3., 7.], [4., 4., 5.], [5., 7., 6.], [7., 6., 2.],
              [8., 10., 4.], [10., 9., 3.], [12., 13., 1.]])
y = np.array([7.1, 9.8, 13.9, 13.2, 19.5, 20.4, 25.3])

S = np.cov(np.c_[X, y].T)
G, g = S[:3, :3], S[:3, 3]
print("first weights =", (g / np.linalg.norm(g)).round(4).tolist())
b, direction = np.zeros(3), g
for component in (1, 2):
    step = g @ g / (direction @ G @ direction)
    b = b + step * direction
    new = g - step * G @ direction
    direction, g = new + (new @ new) / (g @ g) * direction, new
print("beta =", np.insert(b, 0, y.mean() - b @ X.mean(0)).round(4).tolist())
