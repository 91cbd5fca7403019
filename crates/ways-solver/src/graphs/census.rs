//! How many regions there are, how large each is, and which vertex leads it.
//!
//! A region holds at least what is sure to be joined, for which a tree is the reason, and at most what may be, for which a
//! fence is. An edge that is there vouches for its ends.

use super::{Fact, Knowledge, Part, Pieces, Quantity, Reasoner, UNSEEN};

impl<K: Knowledge> Reasoner<'_, K> {
    /// Adds to what [`Reasoner::connect`] finds. Without `has_members`, only the count is looked at.
    pub fn take_census(&mut self, has_members: bool) {
        let may_be_several = self.known.bounds(Quantity::Count).1 > 1;
        if !has_members && !may_be_several {
            return;
        }
        let (sure, widest) = (self.pieces(Self::is_sure), self.widest_regions());
        if may_be_several {
            self.count(&sure, &widest);
        }
        if has_members {
            (0..sure.count()).for_each(|piece| self.grow(&sure, piece));
            (0..widest.count()).for_each(|piece| self.confine(&widest, piece));
        }
    }

    fn count(&mut self, sure: &Pieces, widest: &Pieces) {
        let witness = |piece| Some((piece, *widest.members(piece).iter().find(|&&it| self.is_sure(it))?));
        let mut settled = Vec::from_iter((0..widest.count()).filter_map(witness));
        settled.sort_by_key(|&(piece, _)| widest.members(piece).len());
        settled.truncate(self.known.bounds(Quantity::Count).1 as usize + 1);
        if let [ref smaller @ .., _, _, _] = settled[..] {
            let fenced = &settled[..smaller.len() + 2];
            self.deduce([Fact::AtLeast(Quantity::Count, settled.len() as i64)], |this| {
                let fences = fenced.iter().flat_map(|&(piece, _)| this.fence(widest, piece));
                fences.chain(settled.iter().map(|&(_, witness)| Fact::Is(witness, true))).collect()
            });
        }
        let most = widest.members.len() - sure.members.len() + sure.count();
        self.deduce([Fact::AtMost(Quantity::Count, most as i64)], |this| {
            let gone = (0..this.shape.vertices).filter(|&it| this.is_out(it)).map(|it| Fact::Is(it, false));
            gone.chain((0..sure.count()).flat_map(|piece| sure.tree(piece).skip(1))).collect()
        });
    }

    fn confine(&mut self, widest: &Pieces, piece: usize) {
        let members = widest.members(piece);
        let sizes = members.iter().map(|&vertex| Fact::AtMost(Quantity::Size(vertex), members.len() as i64));
        self.deduce(sizes, |this| this.fence(widest, piece));
        if self.is_sure(members[0]) {
            let is_least =
                |this: &Self| [this.fence(widest, piece), vec![Fact::Is(members[0], true)]].concat();
            self.deduce([Fact::AtLeast(Quantity::Leads(members[0]), 1)], is_least);
        }
    }

    /// A piece that has reached its size takes in no more, and one that has not takes its only exit.
    fn grow(&mut self, sure: &Pieces, piece: usize) {
        let (members, shape) = (sure.members(piece), self.shape);
        let size = members.len() as i64;
        let sizes = members.iter().map(|&vertex| Fact::AtLeast(Quantity::Size(vertex), size));
        let followers = members[1..].iter().map(|&vertex| Fact::AtMost(Quantity::Leads(vertex), 0));
        self.deduce(sizes.chain(followers), |_| sure.tree(piece).collect());

        let (mut least, mut most) = ((0, members[0]), (i64::MAX, members[0]));
        for &vertex in members {
            let bounds = self.known.bounds(Quantity::Size(vertex));
            (least, most) = (least.max((bounds.0, vertex)), most.min((bounds.1, vertex)));
        }
        let is_exit =
            |&exit: &(Part, Part)| sure.homes[exit.0] != piece as u32 && self.blocker(exit).is_none();
        let exits = Vec::from_iter(members.iter().flat_map(|&vertex| shape.exits(vertex)).filter(is_exit));
        for &(other, edge) in &exits {
            let beyond = Some(sure.homes[other]).filter(|&home| home != UNSEEN).map(|home| home as usize);
            let together = size + beyond.map_or(1, |beyond| sure.members(beyond).len() as i64);
            if together > most.0 {
                let trees = [piece].into_iter().chain(beyond).flat_map(|piece| sure.tree(piece).skip(1));
                let limit = Fact::AtMost(Quantity::Size(most.1), together - 1);
                self.deduce([Fact::Is(edge, false)], |_| trees.chain([limit]).collect());
            }
        }
        if let Some(&(other, edge)) = exits.first().filter(|first| exits.iter().all(|it| it.0 == first.0))
            && size < least.0
        {
            let needed = Fact::Is(if exits.len() == 1 { edge } else { other }, true);
            let is_larger = Fact::AtLeast(Quantity::Size(least.1), size + 1);
            self.deduce([needed], |this| [this.fence(sure, piece), vec![is_larger]].concat());
        }
        self.ticks += 12 * members.len() as u64;
    }
}
