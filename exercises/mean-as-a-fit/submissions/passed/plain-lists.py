y = [4, 9, 5, 12, 7]
mean = sum(y) / len(y)
misses = [value - mean for value in y]
print(f"c = {mean:.4f}")
print("residuals =", [round(miss, 4) for miss in misses])
print(f"RSS = {sum(miss * miss for miss in misses):.4f}")
