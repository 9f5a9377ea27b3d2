import json

import numpy as np

loaded = json.loads('{"x": [0, 1, 2, 3], "y": [1, 4, 4, 7]}')
t, v = np.array(loaded["x"], float), np.array(loaded["y"], float)
slope, intercept = np.polyfit(t, v, deg=1)
print("beta0={}, beta1={}".format(round(intercept, 4), round(slope, 4)))
print("R^2: " + str(round(np.corrcoef(t, v)[0, 1] ** 2, 4)))
