import numpy as np

y = np.array([4., 9., 5., 12., 7.])
ones = np.ones_like(y)

(c,), (rss,), _, _ = np.linalg.lstsq(ones[:, None], y, rcond=None)
print(f"c = {c:.4f}\nresiduals = {(y - c).round(4)}\nRSS = {rss:.4f}")
