//! Where `@cache` functions keep their results.
//!
//! A cached function has a dict for its memo. While that dict may be changed, it is simply used. Once it is
//! frozen, new results go to a table beside it that no undo touches, and are copied to the shared space. The
//! table lasts as long as the question that froze the dict.
//!
//! Each thread has its own copy of the shared space. All additions go through one log, so that an address
//! means the same to every thread, and a key written by one can be read by another.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
use ways_runtime::{Heap, Lock, Value};

use super::{Machine, Trouble};

type Results = HashMap<Box<[u8]>, Value>;

#[derive(Clone)]
pub(crate) struct Caches {
    /// Where the constants end in the shared space.
    constants: usize,
    log: Arc<Log>,
    /// One for each floor, lowest first.
    tables: Vec<Table>,
}

#[derive(Default)]
struct Log {
    words: Mutex<Vec<Value>>,
    length: AtomicUsize,
}

#[derive(Clone)]
struct Table {
    /// It serves the memos below this address, and results may point at whatever is below it.
    floor: usize,
    everyones: Arc<Mutex<Results>>,
    /// What this thread has seen, which it can read without a lock.
    own: Results,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Caches {
    pub fn new(heap: &Heap) -> Caches {
        Caches { constants: heap.shared_words().len(), log: Arc::default(), tables: Vec::new() }
    }

    /// Adds a table for what lies below `floor`, and gives the number to close it with.
    pub fn open(&mut self, floor: usize) -> usize {
        self.tables.push(Table { floor, everyones: Arc::default(), own: Results::new() });
        self.tables.len() - 1
    }

    pub fn close(&mut self, table: usize, heap: &mut Heap) {
        self.tables.truncate(table);
        if table == 0 && self.log.length.load(Ordering::Relaxed) > 0 {
            heap.set_shared_words(self.constants, &[]);
            self.log = Arc::default();
        }
    }

    /// Whether this is a cached result, which is gone when the outermost question ends.
    #[inline]
    pub fn holds(&self, object: Value) -> bool {
        object.is_in_shared_space() && object.address() >= self.constants
    }

    pub fn is_top_level(&self, object: Value) -> bool {
        self.tables.first().is_some_and(|table| object.address() < table.floor)
    }

    /// Fetches what other threads have added to the shared space.
    #[inline]
    pub fn catch_up(&self, heap: &mut Heap) {
        if self.constants + self.log.length.load(Ordering::Acquire) > heap.shared_words().len() {
            self.copy(&locked(&self.log.words), heap);
        }
    }

    fn copy(&self, words: &[Value], heap: &mut Heap) {
        let length = heap.shared_words().len();
        heap.set_shared_words(length, &words[length - self.constants..]);
    }

    fn share(&self, heap: &mut Heap, value: Value, floor: usize) -> Value {
        if !value.is_object() {
            return value;
        }
        let mut words = locked(&self.log.words);
        self.copy(&words, heap);
        let (shared, known) = (heap.share(value, floor), words.len());
        words.extend_from_slice(&heap.shared_words()[self.constants + known..]);
        self.log.length.store(words.len(), Ordering::Release);
        shared
    }
}

impl Machine<'_> {
    /// The table that serves a frozen memo, and the name of this call in it.
    fn table_for(
        &mut self,
        function: Value,
        memo: Value,
        key: Value,
    ) -> Result<Option<(usize, Vec<u8>)>, Trouble> {
        // A function that the walk could not pin may read variables that differ between runs.
        let is_constant = |object: Value| !object.is_object() || self.heap.is_fixed(object);
        let is_serving = |table: &Table| memo.is_in_shared_space() || memo.address() < table.floor;
        let table = self
            .caches
            .tables
            .iter()
            .position(is_serving)
            .filter(|_| is_constant(function) && is_constant(memo));
        let Some(table) = table else { return Ok(None) };
        let mut name = memo.bits().to_le_bytes().to_vec();
        self.pack_above(self.caches.tables[table].floor, key, &mut name)?;
        Ok(Some((table, name)))
    }

    pub(super) fn recall(
        &mut self,
        function: Value,
        memo: Value,
        key: Value,
    ) -> Result<Option<Value>, Trouble> {
        if let Some(result) = self.heap.table_get(memo, key)? {
            return Ok(Some(result));
        }
        let Some((table, name)) = self.table_for(function, memo, key)? else { return Ok(None) };
        let table = &mut self.caches.tables[table];
        if let Some(&result) = table.own.get(&name[..]) {
            return Ok(Some(result));
        }
        let result = locked(&table.everyones).get(&name[..]).copied();
        table.own.extend(result.map(|result| (name.into(), result)));
        self.caches.catch_up(&mut self.heap);
        Ok(result)
    }

    pub(super) fn remember(
        &mut self,
        function: Value,
        memo: Value,
        key: Value,
        result: Value,
    ) -> Result<Value, Trouble> {
        let Some((table, name)) = self.table_for(function, memo, key)? else {
            self.heap.table_set(memo, key, result)?;
            let is_open = |object| !self.heap.is_outside(object) && !self.heap.has_lock(object, Lock::Frozen);
            // A function's cells belong to whoever made it.
            let data = self
                .heap
                .reachable(&[result], |object| is_open(object) && !object.is(ways_runtime::Kind::Function));
            data.into_iter()
                .filter(|object| object.kind().is_mutable())
                .for_each(|object| self.heap.lock(object, Lock::Frozen));
            return Ok(result);
        };
        let shared = self.caches.share(&mut self.heap, result, self.caches.tables[table].floor);
        let table = &mut self.caches.tables[table];
        // Another thread may have been quicker.
        let result = *locked(&table.everyones).entry(name[..].into()).or_insert(shared);
        table.own.insert(name.into(), result);
        self.caches.catch_up(&mut self.heap);
        Ok(result)
    }
}
