//! Picks that rise one after another, as in `combinations`: a binomial coefficient.
//!
//! Taking the gaps out of `a < b <= c` leaves picks that never fall, and those are a multiset.

use ways_math::Natural;
use ways_math::counts::multisets;
use ways_network::Unfinished;

use super::Formula;
use super::sorted_clues::SortedClues;
use crate::domain::{Domain, shared};
use crate::words::Worked;
use crate::{Below, Budget, different_below};

struct Chain {
    /// The picks from the lowest on, each with the sum of the gaps below it.
    links: Vec<(usize, i64)>,
    least: i64,
    /// How many values each pick has, once the gaps are taken out.
    room: usize,
    /// Given if the numbers above are ranks in it.
    ranked: Option<Domain>,
}

pub fn recognise(shape: &SortedClues) -> Option<Box<dyn Formula>> {
    let n = shape.domains.len();
    if !shape.only_compares() || shape.steps.len() + 1 < n || n < 2 {
        return None;
    }
    let order = only_order(shape)?;
    let mut places = vec![0; n];
    order.iter().enumerate().for_each(|(place, &pick)| places[pick] = place);
    let mut gaps = vec![i64::from(!shape.apart.is_empty() && shape.all_differ()); n];
    gaps[0] = 0;
    let ends = |lower: u32, upper: u32| (places[lower as usize], places[upper as usize]);
    for step in &shape.steps {
        if let (lower, upper) = ends(step.lower, step.upper)
            && lower + 1 == upper
        {
            gaps[upper] = gaps[upper].max(step.gap);
        }
    }
    let are_strict = gaps[1..].iter().all(|&gap| gap > 0);
    let ranked = match shape.domains.iter().any(|domain| matches!(domain, Domain::Among(_))) {
        true => {
            Some(shared(&shape.domains).filter(|_| shape.steps.iter().all(|step| step.gap <= 1))?.clone())
        }
        false => None,
    };
    for place in 1..n {
        gaps[place] = gaps[place].checked_add(gaps[place - 1]).filter(|&sum| sum < 1 << 61)?;
    }
    let is_implied = |(lower, upper): (usize, usize), gap| gaps[upper] - gaps[lower] >= gap;
    if !(are_strict || shape.apart.is_empty())
        || !shape.steps.iter().all(|step| is_implied(ends(step.lower, step.upper), step.gap))
    {
        return None;
    }
    let links: Vec<_> = order.into_iter().zip(gaps).collect();
    let span = |&(pick, gaps): &(usize, i64)| match &ranked {
        Some(domain) => (-gaps, domain.size() as i64 - 1 - gaps),
        None => (shape.domains[pick].bounds().least - gaps, shape.domains[pick].bounds().greatest - gaps),
    };
    // The lowest pick must set the floor of all, and the highest the ceiling.
    let (least, greatest) = (span(&links[0]).0, span(&links[n - 1]).1);
    let room = usize::try_from(i128::from(greatest) - i128::from(least) + 1).unwrap_or(0);
    let is_even = links.iter().map(span).all(|own| own.0 <= least && own.1 >= greatest);
    is_even.then(|| Box::new(Chain { links, least, room, ranked }) as _)
}

/// The picks in the order that the steps give them, if there is exactly one.
fn only_order(shape: &SortedClues) -> Option<Vec<usize>> {
    let n = shape.domains.len();
    let (mut waiting, mut starts) = (vec![0_u32; n], vec![0; n + 1]);
    for step in &shape.steps {
        waiting[step.upper as usize] += 1;
        starts[step.lower as usize] += 1;
    }
    (1..=n).for_each(|pick| starts[pick] += starts[pick - 1]);
    if starts.windows(2).filter(|pair| pair[0] == pair[1]).count() > 2 {
        return None;
    }
    let mut uppers = vec![0; shape.steps.len()];
    for step in &shape.steps {
        starts[step.lower as usize] -= 1;
        uppers[starts[step.lower as usize]] = step.upper as usize;
    }
    let mut order: Vec<_> = (0..n).filter(|&pick| waiting[pick] == 0).collect();
    for place in 0..n {
        let lower = *order.last().filter(|_| order.len() == place + 1)?;
        for &upper in &uppers[starts[lower]..starts[lower + 1]] {
            waiting[upper] -= 1;
            order.extend((waiting[upper] == 0).then_some(upper));
        }
    }
    Some(order)
}

impl Formula for Chain {
    fn count(&mut self, _: &mut Budget) -> Result<Worked, Unfinished> {
        let n = self.links.len();
        let sum = format!("C({}, {n})", self.room + n - 1);
        Ok(Worked::new(
            multisets(&Natural::from(self.room), n as u64),
            format!("{n} picks in rising order"),
            sum,
        ))
    }

    fn draw(&mut self, _: &mut Budget, below: &mut Below<'_>) -> Result<Option<Vec<i64>>, Unfinished> {
        let n = self.links.len();
        let (mut drawn, mut values) = (different_below(self.room + n - 1, n, below), vec![0; n]);
        drawn.sort_unstable();
        for (place, &(pick, gaps)) in self.links.iter().enumerate() {
            let value = self.least + (drawn[place] - place) as i64 + gaps;
            values[pick] = self.ranked.as_ref().map_or(value, |domain| domain.at(value as usize));
        }
        Ok(Some(values))
    }
}
