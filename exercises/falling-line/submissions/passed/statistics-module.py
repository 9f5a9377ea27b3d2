import statistics
import sys

prices, sales = zip(*(map(float, line.split()) for line in sys.stdin if line.strip()))
slope, intercept = statistics.linear_regression(prices, sales)
print(f"intercept = {intercept:.4f}")
print(f"slope = {slope:.4f}")
print(f"r = {statistics.correlation(prices, sales):.4f}")
