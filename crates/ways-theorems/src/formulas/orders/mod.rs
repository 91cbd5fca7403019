//! Different picks with `<` between some of them: the orderings, or linear extensions, of a partial order.
//!
//! Any set of values will do equally well, and so will any way to share it among the pieces that no `<` joins.
//! What is left is to count the orderings of each piece, by the first method that its shape allows.

mod diagram;
mod down_sets;
mod tableaux;
mod trees;

use ways_math::Natural;
use ways_math::counts::{combinations, multinomial};
use ways_math::products::natural_product;
use ways_math::union_find::UnionFind;
use ways_network::Unfinished;

use super::Formula;
use super::sorted_clues::SortedClues;
use crate::domain::{Domain, shared};
use crate::words::{self, Worked};
use crate::{Below, Budget, different_below};
use diagram::Diagram;
use down_sets::DownSets;
use trees::Tree;

/// Finding the steps that others imply takes a bit for each pair of picks.
const MOST_REDUCED: usize = 1 << 14;

/// A lower and an upper pick.
type Edge = (u32, u32);

enum Method {
    Circular,
    Diagram(Diagram),
    Tree(Tree),
    DownSets,
}

struct Piece {
    picks: Vec<u32>,
    edges: Vec<Edge>,
    method: Method,
    down_sets: Option<DownSets>,
}

struct Orders {
    domain: Domain,
    picks: usize,
    /// Those of more than one pick.
    pieces: Vec<Piece>,
}

pub fn recognise(shape: &SortedClues) -> Option<Box<dyn Formula>> {
    if !shape.only_compares() || shape.steps.is_empty() || shape.steps.iter().any(|step| step.gap > 1) {
        return None;
    }
    let (domain, picks) = (shared(&shape.domains)?.clone(), shape.domains.len());
    if shape.apart.is_empty() {
        return tableaux::recognise(shape, domain.size());
    } else if !shape.all_differ() {
        return None;
    }
    let mut joins = UnionFind::new(picks);
    shape.steps.iter().for_each(|step| _ = joins.join(step.lower, step.upper));
    let groups: Vec<_> = joins.groups().into_iter().filter(|group| group.len() > 1).collect();
    let mut places = vec![(0, 0); picks];
    for (number, group) in (0_u32..).zip(&groups) {
        (0..).zip(group).for_each(|(place, &pick)| places[pick as usize] = (number, place));
    }
    let mut edges = vec![Vec::new(); groups.len()];
    for step in &shape.steps {
        let (lower, upper) = (places[step.lower as usize], places[step.upper as usize]);
        edges[lower.0 as usize].push((lower.1, upper.1));
    }
    let pieces = groups
        .into_iter()
        .zip(edges)
        .map(|(picks, edges)| Piece::new(picks, edges))
        .collect::<Option<_>>()?;
    Some(Box::new(Orders { domain, picks, pieces }))
}

impl Piece {
    fn new(picks: Vec<u32>, mut edges: Vec<Edge>) -> Option<Piece> {
        let n = picks.len();
        let known = |edges: &[Edge]| {
            let diagram = Diagram::of(n, edges);
            if edges.len() + 1 == n && !diagram.as_ref().is_some_and(Diagram::has_hooks) {
                Some(Method::Tree(Tree::new(n, edges)))
            } else {
                diagram.map(Method::Diagram)
            }
        };
        let method = match known(&edges) {
            Some(method) => method,
            None if n > MOST_REDUCED => return None,
            None => match covers(n, &edges) {
                None => Method::Circular,
                Some(covers) => {
                    edges = covers;
                    known(&edges).unwrap_or(Method::DownSets)
                }
            },
        };
        Some(Piece { picks, edges, method, down_sets: None })
    }

    fn down_sets(&mut self) -> Result<&mut DownSets, Unfinished> {
        let made = self.down_sets.take().or_else(|| DownSets::new(self.picks.len(), &self.edges));
        Ok(self.down_sets.insert(made.ok_or(Unfinished::GaveUp)?))
    }

    fn count(&mut self, budget: &mut Budget) -> Result<Worked, Unfinished> {
        match &self.method {
            Method::Circular => Ok(Worked::new(Natural::ZERO, "a circle", "0")),
            Method::Diagram(diagram) => diagram.count(budget),
            Method::Tree(tree) => tree.count(budget),
            Method::DownSets => self.down_sets()?.count(budget),
        }
    }

    /// Its picks from the least to the greatest.
    fn draw(&mut self, budget: &mut Budget, below: &mut Below<'_>) -> Result<Vec<u32>, Unfinished> {
        match &self.method {
            Method::Diagram(diagram) if diagram.has_hooks() => Ok(diagram.hook_walk(below)),
            Method::Tree(tree) => tree.draw(budget, below),
            _ => self.down_sets()?.draw(budget, below),
        }
    }
}

/// The edges that no others imply, each once. `None` if they lead in a circle.
fn covers(n: usize, edges: &[Edge]) -> Option<Vec<Edge>> {
    let (mut uppers, mut waiting) = (vec![Vec::new(); n], vec![0_u32; n]);
    for &(lower, upper) in edges {
        uppers[lower as usize].push(upper as usize);
        waiting[upper as usize] += 1;
    }
    let (mut order, mut places): (Vec<_>, _) =
        ((0..n).filter(|&pick| waiting[pick] == 0).collect(), vec![0; n]);
    for place in 0..n {
        let lower = *order.get(place)?;
        places[lower] = place;
        for &upper in &uppers[lower] {
            waiting[upper] -= 1;
            order.extend((waiting[upper] == 0).then_some(upper));
        }
    }
    let (mut above, mut covers) = (vec![Vec::new(); n], Vec::new());
    for &lower in order.iter().rev() {
        let mut own = vec![0_u64; n.div_ceil(64)];
        uppers[lower].sort_unstable_by_key(|&upper| places[upper]);
        for &upper in &uppers[lower] {
            if own[upper / 64] >> (upper % 64) & 1 == 0 {
                covers.push((lower as u32, upper as u32));
                own[upper / 64] |= 1 << (upper % 64);
                own.iter_mut().zip(&above[upper]).for_each(|(word, more)| *word |= more);
            }
        }
        above[lower] = own;
    }
    Some(covers)
}

impl Formula for Orders {
    fn count(&mut self, budget: &mut Budget) -> Result<Worked, Unfinished> {
        let (n, values) = (self.picks, self.domain.size());
        let mut sizes: Vec<_> = self.pieces.iter().map(|piece| piece.picks.len()).collect();
        sizes.resize(sizes.len() + n - sizes.iter().sum::<usize>(), 1);
        let (mut factors, mut sums, mut reasons) = (Vec::new(), Vec::new(), Vec::new());
        if values != n {
            factors.push(combinations(values as u64, n as u64));
            sums.push(format!("C({values}, {n})"));
        }
        if sizes.len() > 1 {
            factors.push(multinomial(&sizes));
            sums.push(words::multinomial(&sizes));
        }
        for piece in self.pieces.iter_mut().filter(|_| values >= n) {
            let worked = piece.count(budget)?;
            factors.push(worked.ways);
            sums.push(worked.sum);
            reasons.push(worked.reason);
        }
        reasons.dedup();
        let shape = match sizes.len() {
            _ if values < n => "too few values".to_owned(),
            1 => reasons.concat(),
            pieces => format!("{pieces} separate pieces, among them {}", words::joined(reasons, "; ")),
        };
        let reason = format!("{n} different picks, ordered as {shape}");
        Ok(Worked::new(natural_product(&factors), reason, words::joined(sums, " * ")))
    }

    fn draw(&mut self, budget: &mut Budget, below: &mut Below<'_>) -> Result<Option<Vec<i64>>, Unfinished> {
        let mut ranks = different_below(self.domain.size(), self.picks, below);
        for piece in &mut self.pieces {
            let mut share: Vec<_> = piece.picks.iter().map(|&pick| ranks[pick as usize]).collect();
            share.sort_unstable();
            for (place, rank) in piece.draw(budget, below)?.into_iter().zip(share) {
                ranks[piece.picks[place as usize] as usize] = rank;
            }
        }
        Ok(Some(ranks.into_iter().map(|rank| self.domain.at(rank)).collect()))
    }
}
