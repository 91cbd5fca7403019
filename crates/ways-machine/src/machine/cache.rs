//! Where `@cache` functions keep their results.
//!
//! A cached function has a dict for its memo. While that dict may be changed, it is simply used. Once it is
//! frozen, new results go to a table beside it that no undo touches, and are copied to the shared space. The
//! table lasts as long as the question that froze the dict.
//!
//! A `maxsize` is kept to while the memo may be changed, unless the function is steady, so that nobody could tell.
//! The table evicts nothing, since all that its functions read is frozen. But what a memo held when it was frozen
//! may be stale. Once CPython could have evicted such a result, it is worked out again, and must come out the same.
//!
//! Each thread has its own copy of the shared space. All additions go through one log, so that an address
//! means the same to every thread, and a key written by one can be read by another.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
use ways_runtime::{Fault, Heap, Kind, Lock, Value, ops};

use super::{Machine, StepError};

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
    /// How many results it has taken for memos that have a bound and hold older ones.
    crowding: Arc<AtomicUsize>,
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
        self.tables.push(Table {
            floor,
            everyones: Arc::default(),
            own: Results::new(),
            crowding: Arc::default(),
        });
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
    ) -> Result<Option<(usize, Vec<u8>)>, StepError> {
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

    /// Whether a summarised call must not keep a call of this function from its caller's memo.
    fn is_owed_to_caller(&self, function: Value) -> bool {
        self.forgetting.is_summarising() && !self.is_settled(function) && !self.is_steady(function)
    }

    pub(super) fn recall(
        &mut self,
        function: Value,
        memo: Value,
        key: Value,
    ) -> Result<Option<Value>, StepError> {
        // A frozen memo is mostly empty. It then only has to refuse what has no hash.
        let entry = if self.heap.table_length(memo) == 0 { key } else { self.heap.memo_key(key)? };
        let (older, bound) = (self.heap.table_get(memo, entry)?, self.heap.memo_bound(memo));
        if older.is_some() && bound.is_none() {
            return Ok(older);
        }
        let table = self.table_for(function, memo, key)?;
        let Some((table, name)) = table.filter(|_| older.is_none() || !self.is_owed_to_caller(function))
        else {
            older.map_or(Ok(()), |result| self.heap.memo_renew(memo, entry, result))?;
            return Ok(older);
        };
        let table = &mut self.caches.tables[table];
        if let (Some(_), Some(bound)) = (older, bound)
            && self.heap.table_length(memo) + table.crowding.load(Ordering::Relaxed) <= bound
        {
            return Ok(older);
        }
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
    ) -> Result<Value, StepError> {
        let table = self.table_for(function, memo, key)?;
        let Some((table, name)) = table.filter(|_| !self.is_owed_to_caller(function)) else {
            self.heap.check_writable(memo)?;
            let entry = self.heap.memo_key(key)?;
            if self.heap.memo_has_maxsize(memo) {
                self.decide_eviction(function, memo, entry);
            }
            self.heap.memo_add(memo, entry, result)?;
            let is_open = |object| !self.heap.is_outside(object) && !self.heap.has_lock(object, Lock::Frozen);
            // A function's cells belong to whoever made it.
            let data = self.heap.reachable(&[result], |object| is_open(object) && !object.is(Kind::Function));
            data.into_iter()
                .filter(|object| object.kind().is_mutable())
                .for_each(|object| self.heap.lock(object, Lock::Frozen));
            return Ok(result);
        };
        if self.heap.table_length(memo) > 0 && self.heap.memo_bound(memo).is_some() {
            self.check_not_stale(memo, key, result)?;
            self.caches.tables[table].crowding.fetch_add(1, Ordering::Relaxed);
        }
        let shared = self.caches.share(&mut self.heap, result, self.caches.tables[table].floor);
        let table = &mut self.caches.tables[table];
        // Another thread may have been quicker.
        let result = *locked(&table.everyones).entry(name[..].into()).or_insert(shared);
        table.own.insert(name.into(), result);
        self.caches.catch_up(&mut self.heap);
        Ok(result)
    }

    /// Evicts nothing for a steady function, until it is given an argument that can change.
    fn decide_eviction(&mut self, function: Value, memo: Value, entry: Value) {
        use Kind::*;
        let is_active = |part: &Value| matches!(part.kind(), Function | Method | Generator | Iterator);
        if self.heap.items(entry).iter().any(is_active) && !self.is_steady(entry) {
            self.heap.set_memo_evicts(memo, true);
        } else if self.heap.table_length(memo) == 0 {
            self.heap.set_memo_evicts(memo, !self.is_steady(function));
        }
    }

    fn check_not_stale(&mut self, memo: Value, key: Value, result: Value) -> Result<(), Fault> {
        let entry = self.heap.memo_key(key)?;
        let Some(older) = self.heap.table_get(memo, entry)? else { return Ok(()) };
        if ops::identical(&self.heap, older, result)?
            || older.kind() == result.kind() && ops::equal(&self.heap, older, result)?
        {
            Ok(())
        } else if self.heap.has_lock(memo, Lock::Pinned) {
            Err(Fault::Locked(memo))
        } else {
            Err(Fault::unsupported("evicting an `lru_cache` result that is out of date").help(
                "what the function reads has changed since it was called outside this run: pass that as an argument, or write `maxsize=None`",
            ))
        }
    }
}
