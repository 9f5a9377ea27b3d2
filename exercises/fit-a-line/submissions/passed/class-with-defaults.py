import numpy as np


class Line:
    def __init__(self, inputs=(0, 1, 2, 3), outputs=(1, 4, 4, 7)):
        self.x, self.y = np.array(inputs, float), np.array(outputs, float)
        u, s, vt = np.linalg.svd(np.vander(self.x, 2, increasing=True), full_matrices=False)
        self.beta = vt.T @ (u.T @ self.y / s)

    def __str__(self):
        error = self.y - np.polyval(self.beta[::-1], self.x)
        r2 = 1 - np.mean(error**2) / np.var(self.y)
        return f"beta0={self.beta[0]:.4f}, beta1={self.beta[1]:.4f}\nR^2: {r2:.4f}"


print(Line())
