import numpy as np

X = np.array([[2., 3., 7.], [4., 4., 5.], [5., 7., 6.], [7., 6., 2.],
              [8., 10., 4.], [10., 9., 3.], [12., 13., 1.]])
y = np.array([7.1, 9.8, 13.9, 13.2, 19.5, 20.4, 25.3])

E, f = X - X.mean(axis=0), y - y.mean()
W, P, c = [], [], []
for _ in range(2):
    w = E.T @ f / np.linalg.norm(E.T @ f)
    t = E @ w
    p, q = E.T @ t / (t @ t), f @ t / (t @ t)
    E, f = E - np.outer(t, p), f - q * t
    W.append(w)
    P.append(p)
    c.append(q)
W, P = np.column_stack(W), np.column_stack(P)
slopes = W @ np.linalg.solve(P.T @ W, c)
intercept = y.mean()
print("first weights =", np.round(W[:, 0], 4))
print("beta =", np.round([intercept, *slopes], 4))
