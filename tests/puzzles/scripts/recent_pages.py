"""Least recently used against first in, first out."""
from collections import OrderedDict, deque


class Cache:
    def __init__(self, size: int):
        self._size, self.hits = size, 0

    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, value):
        if value < 1:
            raise ValueError("too small")
        self._size = value

    def __repr__(self):
        return "<%s: %d hits>" % (self.__class__.__name__, self.hits)


class Recent(Cache):
    def __init__(self, size):
        Cache.__init__(self, size)
        self.pages = OrderedDict()

    def visit(self, page):
        self.hits += page in self.pages
        self.pages[page] = True
        self.pages.move_to_end(page)
        if len(self.pages) > self.size:
            self.pages.popitem(last=False)


class Queue(Cache):
    def __init__(self, *args):
        super(Queue, self).__init__(*args)
        self.pages = deque(maxlen=self.size)

    def visit(self, page):
        if page in self.pages:
            self.hits += 1
        else:
            self.pages.append(page)


caches = [kind(5) for kind in (Recent, Queue)]
for n in range(3000):
    for cache in caches:
        cache.visit(pow(n, 3, 1009) % 10)
print(caches, caches[0].pages)
try:
    caches[0].size -= 5
except ValueError as error:
    print(repr(error), getattr(caches[0], "size"))

# case python run => file recent_pages.out
