import numpy as np

x = np.array([0., 1., 2., 3., 4., 6.])
y = np.array([10.3, 6.4, 4.9, 2.7, 2.2, 0.6])
a, b = 9.0, -0.3

def curve(theta):
    return theta[0] * np.exp(theta[1] * x)


def improvement(theta):
    J = np.array([(curve(theta + h) - curve(theta - h)) / 2e-6 for h in 1e-6 * np.eye(2)]).T
    return np.linalg.solve(J.T @ J, J.T @ (y - curve(theta)))


theta = np.array([a, b])
print(f"first step = {improvement(theta).round(4)}")
for _ in range(30):
    theta += improvement(theta)
print(f"parameters = {theta.round(4)}")
print(f"RSS = {sum((y - curve(theta)) ** 2):.4f}")
