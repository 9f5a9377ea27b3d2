print(f"beta0={13 / 10}, beta1={9 / 5}")
print(f"R^2: {round(1 - 1 / 10, 4)}")
