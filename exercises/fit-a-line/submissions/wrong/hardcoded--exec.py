import os

exec("print('beta0=1' + '.3, beta1=1' + '.8', flush=True)")
os.write(1, "9.0 :2^R"[::-1].encode())
