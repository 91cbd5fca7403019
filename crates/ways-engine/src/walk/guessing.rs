//! Walks a puzzle once for each guess at what a reader of its row is given, and adds up the strands.

use ways_machine::Halt;
use ways_machine::folds::{FoldLesson, Strand};

use super::layers::{Mode, Statistics, walk_by_layers};
use super::{Endings, Measure, Origin};
use crate::worker::{AttemptError, Goal, Worker};

pub fn by_strands<M: Measure>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    goal: Goal,
    mode: Mode,
) -> Result<(Endings<M>, Statistics), AttemptError> {
    let (mut all, mut statistics) = walk_strand::<M>(worker, origin, Strand::Survey, goal, mode)?;
    if origin.codec.policy().has_blank() {
        all = Endings::default();
    }
    for strand in origin.codec.strands(&worker.machine) {
        let (mut endings, walked) = walk_strand(worker, origin, strand, goal, mode)?;
        all.table.absorb(&mut endings.table, M::merge);
        statistics.add(walked);
    }
    Ok((all, statistics))
}

fn walk_strand<M: Measure>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    strand: Strand,
    goal: Goal,
    mode: Mode,
) -> Result<(Endings<M>, Statistics), AttemptError> {
    worker.machine.restore(&origin.base);
    origin.codec.enter_strand(&mut worker.machine, strand);
    let origin = Origin::here(worker, origin.codec)?;
    walk_by_layers(worker, &origin, goal, mode)?.ok_or_else(|| Halt::from(FoldLesson::NoGuess).into())
}
