import statistics
import sys

line = statistics.linear_regression([0, 1, 2, 3], [1, 4, 4, 7])
r = statistics.correlation([0, 1, 2, 3], [1, 4, 4, 7])
sys.stdout.write(f"beta0={line.intercept:.4f}, beta1={line.slope:.4f}\r\nR^2: {r * r:.4f}  ")
