import itertools, string

PLAIN = b"An exact engine counts what no enumeration reaches, and then it shows the way."
cipher = bytes(a ^ b for a, b in zip(PLAIN, itertools.cycle(b"key")))
print(cipher[:12].hex(), cipher[:6], int.from_bytes(cipher[:4], "big"), (2**70).to_bytes(9, "little"))
friendly = set((string.ascii_lowercase + " ").encode())
key = bytearray()
for column in range(3):
    key.append(max(string.ascii_lowercase.encode("ascii"), key=lambda k: sum((c ^ k in friendly) + (c ^ k == 32) for c in cipher[column::3])))
text = bytes(c ^ key[i % 3] for i, c in enumerate(cipher))
print(key.decode(), sum(text), text.upper().split()[:3], b"exact" in text, text.find(b"way"))

# case python run => file xor_cipher.out
