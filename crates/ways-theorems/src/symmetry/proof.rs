//! Shows that the clues are symmetric, or makes them so.
//!
//! If every generator turns each clue of a set into one that the set implies, it maps the solutions into
//! themselves, and being one-to-one, onto themselves. Clues outside the largest such set are lopsided. A class
//! holds a way just if its members obey one of the forms that the moves give those.

use hashbrown::{HashMap, HashSet};
use ways_math::Integer;
use ways_math::ops::Gcd;
use ways_network::{Id, Network, Node, Relation, TooLarge};

use super::group::Group;
use super::motion::Motion;
use super::{Base, Obstacle};
use crate::cone::Cone;
use crate::domain::Domain;
use crate::normal::Normal;

const MOST_FORMS: usize = 1 << 10;
/// The largest truth table of one clue, and of all together.
const MOST_ROWS: usize = 1 << 12;
const MOST_ROWS_IN_ALL: usize = 1 << 19;
const MOST_EQUATIONS: usize = 200;

/// What the clues say about the slots after the motion, as nodes of `normal`, which extends the base.
fn images(base: &Base, normal: &mut Normal, clues: &[Id], motion: &Motion) -> Result<Vec<Id>, TooLarge> {
    let mut given = Vec::new();
    for (slot, &pick) in base.picks.iter().enumerate() {
        let (source, domain) = (base.picks[motion.from.of(slot)], base.domain(slot));
        given.push((
            pick,
            match motion.renaming(slot) {
                Some(ranks) => normal.function(
                    source,
                    &ranks.iter().map(|&rank| domain.at(rank as usize)).collect::<Vec<_>>(),
                )?,
                None => source,
            },
        ));
    }
    normal.copy(&base.normal.network, clues, &given)
}

pub fn are_kept(network: &Network, nodes: &[Id], base: &Base, group: &Group) -> Result<bool, Obstacle> {
    let mut base = base.clone();
    let nodes = base.normal.copy(network, nodes, &base.given)?;
    let mut normal = base.normal.clone();
    let is_kept = |motion| images(&base, &mut normal, &nodes, motion).is_ok_and(|images| images == nodes);
    Ok(group.generators()?.iter().all(is_kept))
}

/// Gives the number of forms that the clues had.
pub fn make_symmetric(base: &mut Base, group: &Group) -> Result<usize, Obstacle> {
    if base.clues.is_empty() {
        return Ok(1);
    }
    let (generators, mut normal) = (group.generators()?, base.normal.clone());
    let moved = generators.iter().map(|motion| images(base, &mut normal, &base.clues, motion));
    let moved = moved.collect::<Result<Vec<_>, _>>()?;
    let mut core: Vec<_> = (0..base.clues.len()).collect();
    let mut tables = Tables { network: &normal.network, known: HashMap::new(), room: MOST_ROWS_IN_ALL };
    for round in 0.. {
        let (clues, before) = (core.iter().map(|&index| base.clues[index]).collect::<Vec<_>>(), core.len());
        let mut premises =
            Premises { set: clues.iter().copied().collect(), clues, meanings: None, equations: None };
        core.retain(|&index| {
            round < 64 && moved.iter().all(|images| premises.imply(images[index], &mut tables))
        });
        if core.len() == before {
            break;
        }
    }
    if core.len() == base.clues.len() {
        return Ok(1);
    }

    let mut core: Vec<_> = core.into_iter().map(|index| base.clues[index]).collect();
    let lopsided: Vec<_> =
        base.clues.iter().copied().filter(|clue| core.binary_search(clue).is_err()).collect();
    let mut forms = vec![normal.add(Node::All(lopsided.clone().into()))?];
    let mut waiting = vec![Motion::of(ways_math::groups::Permutation::identity(group.slots))];
    while let Some(known) = waiting.pop() {
        for motion in generators.iter().map(|generator| known.after(generator)) {
            let images = images(base, &mut normal, &lopsided, &motion).map_err(|_| Obstacle::Lopsided)?;
            let form = normal.add(Node::All(images.into())).map_err(|_| Obstacle::Lopsided)?;
            if !forms.contains(&form) {
                forms.push(form);
                waiting.push(motion);
            }
        }
        if forms.len() > MOST_FORMS {
            return Err(Obstacle::Lopsided);
        }
    }
    let count = forms.len();
    core.push(normal.add(Node::Any(forms.into()))?);
    (base.clues, base.normal) = (normal.split(&core), normal);
    Ok(count)
}

/// The picks of a small clue, and its truth for each combination of their values.
type Meaning = (Vec<Id>, Vec<i64>);

struct Tables<'n> {
    network: &'n Network,
    known: HashMap<Id, Option<Meaning>>,
    room: usize,
}

impl Tables<'_> {
    fn meaning(&mut self, clue: Id) -> Option<&Meaning> {
        let work_out = || {
            let cone = Cone::of(self.network, clue)?;
            let rows = cone
                .picks
                .iter()
                .try_fold(1, |rows: usize, &pick| rows.checked_mul(Domain::of(self.network, pick).size()));
            self.room = self.room.checked_sub(rows.filter(|&rows| rows <= MOST_ROWS)?)?;
            cone.outputs(MOST_ROWS).map(|truths| (cone.picks, truths))
        };
        self.known.entry(clue).or_insert_with(work_out).as_ref()
    }
}

/// Clues that are given. The dearer ways to argue from them are prepared when they are first needed.
struct Premises {
    clues: Vec<Id>,
    set: HashSet<Id>,
    /// For each set of picks, the combinations that its small clues allow.
    meanings: Option<HashMap<Vec<Id>, Vec<i64>>>,
    equations: Option<Vec<Equation>>,
}

impl Premises {
    fn imply(&mut self, clue: Id, tables: &mut Tables<'_>) -> bool {
        let network = tables.network;
        if self.set.contains(&clue) || network.fixed(clue) == Some(1) {
            return true;
        }
        let equations = self.equations.get_or_insert_with(|| {
            let given =
                self.clues.iter().filter_map(|&clue| Equation::of(network, clue)).take(MOST_EQUATIONS);
            given.fold(Vec::new(), |mut basis, equation| {
                basis.extend(Some(equation.reduced(&basis)).filter(|rest| !rest.0.is_empty()));
                basis
            })
        });
        if Equation::of(network, clue).is_some_and(|equation| equation.reduced(equations).0.is_empty()) {
            return true;
        }
        let meanings = self.meanings.get_or_insert_with(|| {
            let mut meanings = HashMap::<_, Vec<i64>>::new();
            for (picks, truths) in self.clues.iter().filter_map(|&clue| tables.meaning(clue).cloned()) {
                let allowed = meanings.entry(picks).or_insert_with(|| truths.clone());
                allowed.iter_mut().zip(truths).for_each(|(all, one)| *all &= one);
            }
            meanings
        });
        let follows = |(picks, truths): &Meaning| {
            meanings.get(picks).is_some_and(|allowed| allowed.iter().zip(truths).all(|(all, one)| all <= one))
        };
        tables.meaning(clue).is_some_and(follows)
    }
}

/// Terms that add up to 0, where `None` stands for 1. With `a == b` and `b == c` given, `c == a` reduces to none.
struct Equation(std::collections::BTreeMap<Option<Id>, Integer>);

impl Equation {
    fn of(network: &Network, clue: Id) -> Option<Equation> {
        let Node::Compare(terms, Relation::Equal, total) = network.node(clue) else { return None };
        let terms = terms.iter().map(|&(factor, id)| (Some(id), factor)).chain([(None, -total)]);
        Some(Equation(terms.filter(|term| term.1 != 0).map(|(id, factor)| (id, factor.into())).collect()))
    }

    /// Gauss's elimination of the last term of each equation of the basis, which no later one of it has.
    fn reduced(mut self, basis: &[Equation]) -> Equation {
        for other in basis {
            let Some((last, pivot)) = other.0.last_key_value() else { continue };
            let Some(own) = self.0.get(last).cloned() else { continue };
            self.0.values_mut().for_each(|factor| *factor *= pivot);
            other.0.iter().for_each(|(&id, factor)| *self.0.entry(id).or_default() -= factor * &own);
            self.0.retain(|_, factor| !factor.is_zero());
            let divisor = self.0.values().fold(Integer::ZERO, |divisor, factor| divisor.gcd(factor).into());
            self.0.values_mut().for_each(|factor| *factor /= &divisor);
        }
        self
    }
}
