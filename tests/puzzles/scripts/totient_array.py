from array import array
import sys
sys.setrecursionlimit(10 ** 6)

L = 50000
phi = array('I', range(L + 1))
spf = array('i', [0]) * (L + 1)
for p in range(2, L + 1):
    if phi[p] == p:
        for k in range(p, L + 1, p):
            phi[k] -= phi[k] // p
            spf[k] = spf[k] or p
print(sum(phi) - 1, phi[:8], spf[-3:].tolist(), max(spf), phi.index(1000), phi.itemsize)
try:
    phi[0] = -1
except OverflowError as e:
    print(type(e).__name__)
sys.stdout.write(str(sys.maxsize) + "\n")

# case python run => file totient_array.out
