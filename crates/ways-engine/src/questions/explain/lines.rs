//! Names the lines where the time goes, from a sample of plain runs.

use std::cmp::Reverse;

use hashbrown::HashMap;
use ways_compile::Span;
use ways_machine::Checkpoint;

use crate::answers::at_line;
use crate::worker::{Worker, reaches_depth};

const WORK: u64 = 1 << 20;
const MOST_LINES: usize = 5;
const LEAST_PERCENT: u64 = 5;
/// A sample that is deeper than this is lost in a loop.
const DEPTH: usize = 100_000;

pub fn dearest_lines(worker: &mut Worker<'_>, start: &Checkpoint) -> Vec<String> {
    worker.machine.most_work = worker.machine.work + 4 * WORK;
    worker.machine.start_profile();
    reaches_depth(worker, start, DEPTH, WORK);
    worker.machine.most_work = u64::MAX;
    let mut by_line = HashMap::<(String, usize), (Span, u64)>::new();
    for (span, cost) in worker.machine.finish_profile() {
        by_line.entry((span.file.name.clone(), span.line())).or_insert((span, 0)).1 += cost;
    }
    let total: u64 = by_line.values().map(|&(_, cost)| cost).sum();
    let mut lines = Vec::from_iter(by_line);
    lines.sort_by_key(|(line, (_, cost))| (Reverse(*cost), line.clone()));
    let shares = lines.iter().map(|(_, (span, cost))| ((100 * cost + total / 2) / total, span));
    let shares = shares
        .take(MOST_LINES)
        .enumerate()
        .filter(|&(rank, (percent, _))| rank == 0 || percent >= LEAST_PERCENT);
    let shares: Vec<_> =
        shares.map(|(_, (percent, span))| format!("  {percent:>2}% to {}", at_line(span))).collect();
    let heading = (!shares.is_empty()).then(|| "In the first runs, the time goes:".to_owned());
    heading.into_iter().chain(shares).collect()
}
