import re

VALUES = dict(I=1, V=5, X=10, L=50, C=100, D=500, M=1000)
numerals = ["M" * (n // 1000) + "D" * (n % 1000 // 500) + "C" * (n % 500 // 100) + "L" * (n % 100 // 50)
            + "X" * (n % 50 // 10) + "V" * (n % 10 // 5) + "I" * (n % 5) for n in range(1, 4000, 7)]
text = "\n".join(numerals)
print(len(text) - len(re.sub("DCCCC|LXXXX|VIIII|CCCC|XXXX|IIII", "..", text)))
minimal = re.compile(r"""^(?P<thousands>M{0,3})
                          (CM|CD|D?C{0,3})   # hundreds
                          (XC|XL|L?X{0,3})
                          (IX|IV|V?I{0,3})$""", re.VERBOSE | re.M)
found = list(minimal.finditer(text))
print(len(found), found[-1].groups(), found[-1]["thousands"], found[3].span())
print(re.sub(r"(.)\1*", lambda m: f"{len(m.group(0))}{m.group(1)}", "1113213211"))
print(re.split(r"[,;]\s*", "a, b;c"), re.findall(r"-?\d+", "x=3, y=-14"))

# case python run => file roman_savings.out
