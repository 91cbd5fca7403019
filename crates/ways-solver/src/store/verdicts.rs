//! Remembers some of what the oracle has said, in little memory that is quick to copy.
//!
//! Each question has one slot, and a newer question takes it over.

const SLOT_BITS: u32 = if cfg!(test) { 4 } else { 15 };

/// A check's number and its values, written out in full.
#[derive(Clone, Copy)]
pub struct Query(u128);

impl Query {
    /// `None` if they do not fit. Numbers take three bits at a time, with a fourth to say that more follow.
    pub fn new(number: u32, values: &[i64]) -> Option<Query> {
        let mut bits = 1_u128;
        for mut rest in values.iter().map(|value| (value << 1 ^ value >> 63) as u64).chain([number.into()]) {
            loop {
                if bits >> 123 != 0 {
                    return None;
                }
                bits = bits << 4 | u128::from(rest & 7) | u128::from(rest > 7) << 3;
                rest >>= 3;
                if rest == 0 {
                    break;
                }
            }
        }
        Some(Query(bits))
    }

    fn slot(self) -> usize {
        let folded = (self.0 as u64) ^ ((self.0 >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
    }
}

#[derive(Clone, Default)]
pub struct Verdicts {
    /// Each is a query followed by one bit, or 0.
    slots: Vec<u128>,
    offered: u32,
}

impl Verdicts {
    pub fn get(&self, query: Query) -> Option<bool> {
        self.slots.get(query.slot()).filter(|&&slot| slot >> 1 == query.0).map(|slot| slot & 1 == 1)
    }

    pub fn insert(&mut self, query: Query, verdict: bool) {
        // A few checks are not worth the memory.
        if self.offered < 1 << (SLOT_BITS / 2) {
            self.offered += 1;
            return;
        }
        self.slots.resize(1 << SLOT_BITS, 0);
        self.slots[query.slot()] = query.0 << 1 | u128::from(verdict);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }
}
