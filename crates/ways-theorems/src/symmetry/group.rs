//! Reads the moves as motions of the slots, and checks that they are no more than that.

use ways_math::groups::{self, Permutation};
use ways_math::union_find::UnionFind;
use ways_network::{Id, Move, Network};

use super::Obstacle;
use super::motion::Motion;
use super::slots::{Slots, View};
use crate::domain::{Domain, MOST_LISTED, shared};

/// The most numbers in a list of all members.
const LONGEST_LIST: usize = 1 << 24;

pub struct Group {
    pub slots: usize,
    /// Generators, which leave `relabel` out.
    pub motions: Vec<Motion>,
    /// How many values each slot has, if a motion renames them, and otherwise 1.
    pub ranks: usize,
    /// How many values each slot has, under `relabel`.
    pub labels: Option<usize>,
    /// Given if the motions make just every order of items that have so many slots each.
    pub item_width: Option<usize>,
}

/// A swap of the first two of `n` things and a cycle of all, which give every order. Each has `width` places.
fn shuffles(n: usize, width: usize) -> [Vec<u32>; 2] {
    [n.min(2), n].map(|moved| {
        let mut places: Vec<_> = (0..(n * width) as u32).collect();
        places[..moved * width].rotate_left(width * moved.min(1));
        places
    })
}

impl Group {
    /// Also widens the slots to the values that the moves bring them.
    pub fn new(
        network: &Network,
        entries: &[Id],
        moves: &[Move],
        slots: &mut Slots,
    ) -> Result<Group, Obstacle> {
        let is_positional = !moves.iter().any(|one| matches!(one, Move::Image(_)));
        let relabels = moves.iter().any(|one| matches!(one, Move::Relabel));
        let views = |ids: &[Id]| ids.iter().map(|&id| slots.view(network, id)).collect::<Option<Vec<_>>>();
        let own = match slots.by_position {
            true => is_positional.then(|| (0..entries.len()).map(View::Slot).collect()),
            false => views(entries),
        };
        let own = own.filter(|own| !relabels || own.iter().all(|view| matches!(view, View::Slot(_))));
        let own = own.ok_or(Obstacle::MixedEntry)?;
        let placed = |places: &[u32]| {
            places.iter().map(|&place| own.get(place as usize).cloned()).collect::<Option<Vec<_>>>()
        };
        let (mut images, mut widths) = (Vec::new(), Vec::new());
        for one in moves {
            match *one {
                Move::Image(ref image) => images.push(views(image)),
                Move::Places(ref places) => images.push(placed(places)),
                Move::Reorder { width } => {
                    widths.push(width);
                    images
                        .extend(shuffles(entries.len() / width.max(1), width).map(|places| placed(&places)));
                }
                Move::Relabel => {}
            }
        }
        let motions =
            images.iter().map(|image| motion(slots, &own, image.as_ref()?)).collect::<Option<Vec<_>>>();
        let motions = motions.ok_or(Obstacle::StrangeMove)?;
        let ranks = motions.iter().find_map(|motion| motion.renaming(0)).map_or(1, <[u32]>::len);
        if relabels && ranks > 1 {
            return Err(Obstacle::StrangeMove);
        }
        // What a move does to other values than the entries' own is known only if it never looks at them.
        widen(slots, &motions, relabels || ranks > 1, is_positional && ranks == 1)?;
        let is_only_reorder = |&width: &usize| width == 1 || images.len() == 2;
        let item_width = widths
            .pop()
            .filter(is_only_reorder)
            .filter(|&width| width > 0 && ranks == 1 && slots.all.len() == entries.len());
        let labels = slots.all.first().filter(|_| relabels).map(|slot| slot.values.size());
        Ok(Group { slots: slots.all.len(), motions, ranks, labels, item_width })
    }

    /// Generators of the whole group.
    pub fn generators(&self) -> Result<Vec<Motion>, Obstacle> {
        let mut generators = self.motions.clone();
        if let Some(labels) = self.labels {
            let renamings =
                shuffles(Some(labels).filter(|&labels| labels <= MOST_LISTED).ok_or(Obstacle::TooLarge)?, 1);
            generators.extend(renamings.map(|ranks| Motion {
                from: Permutation::identity(self.slots),
                renamings: vec![ranks.into()],
            }));
        }
        Ok(generators)
    }

    fn on_points(&self) -> Vec<Permutation> {
        self.motions.iter().map(|motion| motion.on_points(self.ranks)).collect()
    }

    /// One of each class of the motions, with the size of the class.
    pub fn classes(&self) -> Option<Vec<(Motion, ways_math::Natural)>> {
        let classes = groups::classes(self.slots * self.ranks, &self.on_points())?;
        Some(
            classes
                .into_iter()
                .map(|class| (Motion::from_points(class.member, self.ranks), class.size))
                .collect(),
        )
    }

    /// All that the motions make, the identity first.
    pub fn members(&self) -> Option<Vec<Motion>> {
        let degree = self.slots * self.ranks;
        let members = groups::members(degree, &self.on_points(), LONGEST_LIST / degree.max(32))?;
        Some(members.into_iter().map(|member| Motion::from_points(member, self.ranks)).collect())
    }
}

/// The motion that turns the entries into the image, if there is one.
fn motion(slots: &Slots, entries: &[View], image: &[View]) -> Option<Motion> {
    let mut sources = Vec::new();
    for slot in &slots.all {
        sources.push(match image.get(slot.position)? {
            View::Constant(_) => return None,
            View::Slot(from) => (*from, None),
            View::Function(from, values) => (*from, Some(values)),
        });
    }
    let moved = |view: &View| match *view {
        View::Constant(_) => Some(view.clone()),
        View::Slot(slot) => Some(image[slots.all[slot].position].clone()),
        View::Function(slot, ref outputs) => {
            let (from, values) = sources[slot];
            let values = values.cloned().or_else(|| {
                (slots.all[from].own.size() <= MOST_LISTED).then(|| slots.all[from].own.values().collect())
            })?;
            let outputs = values.into_iter().map(|value| Some(outputs[slots.all[slot].own.rank(value)?]));
            Some(slots.function(from, outputs.collect::<Option<_>>()?))
        }
    };
    if entries.len() != image.len()
        || !entries.iter().zip(image).all(|(view, image)| moved(view).as_ref() == Some(image))
    {
        return None;
    }
    let mut motion = Motion::of(Permutation::new(sources.iter().map(|source| source.0 as u32).collect())?);
    if sources.iter().any(|source| source.1.is_some()) {
        let domains: Vec<_> = slots.all.iter().map(|slot| slot.own.clone()).collect();
        let domain =
            shared(&domains).filter(|domain| domain.size().saturating_mul(domains.len()) <= LONGEST_LIST)?;
        for (_, values) in sources {
            let new_rank =
                |rank: usize| Some(values.map_or(Some(rank), |values| domain.rank(values[rank]))? as u32);
            let ranks = (0..domain.size()).map(new_rank).collect::<Option<Vec<_>>>()?;
            Permutation::new(ranks.clone())?;
            motion.renamings.push(ranks.into());
        }
    }
    Some(motion)
}

/// Gives the same values to the slots that the motions exchange, or with `joins_all` to every slot.
fn widen(slots: &mut Slots, motions: &[Motion], joins_all: bool, may_widen: bool) -> Result<(), Obstacle> {
    let mut orbits = UnionFind::new(slots.all.len());
    for slot in 0..slots.all.len() {
        let others = motions.iter().map(|motion| motion.from.of(slot)).chain(joins_all.then_some(0));
        others.for_each(|other| _ = orbits.join(slot as u32, other as u32));
    }
    for orbit in orbits.groups() {
        let domains: Vec<_> = orbit.iter().map(|&slot| slots.all[slot as usize].own.clone()).collect();
        if shared(&domains).is_none() {
            let is_small =
                domains.iter().map(|domain| domain.size().min(MOST_LISTED)).sum::<usize>() < MOST_LISTED;
            let all =
                (may_widen && is_small).then(|| Domain::listing(domains.iter().flat_map(Domain::values)));
            let all = all.flatten().ok_or(Obstacle::Lopsided)?;
            orbit.iter().for_each(|&slot| slots.all[slot as usize].values = all.clone());
        }
    }
    Ok(())
}
