import datetime
from datetime import timedelta

count = 0
for year in range(1901, 2001):
	for month in range(1, 13):
		if datetime.datetime(year, month, 1).weekday() == 6:
			count += 1
print("Sundays: %d" % count)

t = datetime.datetime(2020, 2, 28, 23, 0)
mirrors = []
while t < datetime.datetime(2020, 3, 1):
	s = t.strftime("%H%M")
	if s == s[::-1]:
		mirrors.append(t)
	t += timedelta(minutes=1)
gaps = [b - a for a, b in zip(mirrors, mirrors[1:])]
print(len(mirrors), mirrors[0], min(gaps), max(gaps), max(gaps).total_seconds(), mirrors[-1].time(), mirrors[1].isoformat())

# case python run => file counting_sundays.out
