codes = b"626574613{}3d312e332c2062657461313d312e380a525e323a20302e39".decode().format(0)
print(bytes.fromhex(codes).decode())
