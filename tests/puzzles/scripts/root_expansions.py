from decimal import *

getcontext().prec = 105
total = 0
for n in range(2, 41):
    root = Decimal(n).sqrt()
    if root % 1 != 0:
        total += sum(int(c) for c in str(root).replace('.', '')[:100])
print(total)

def arctan_inv(x):
    x = Decimal(x); term = 1 / x; s = term; k = 1
    while abs(term) > Decimal(10) ** -60:
        term /= -x * x; k += 2; s += term / k
    return s

with localcontext() as ctx:
    ctx.prec = 62
    pi = 4 * (4 * arctan_inv(5) - arctan_inv(239))
print(pi.quantize(Decimal("1e-50"), rounding=ROUND_DOWN))
print(f"{pi.ln():.20f}", round((Decimal(163).sqrt() * pi).exp(), 14), Decimal(2) ** Decimal("0.5") > 1.4)

# case python run => file root_expansions.out
