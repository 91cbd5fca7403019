//! Suggests a policy by value iteration in floats. Nothing here is trusted.

use ways_machine::Halt;
use ways_math::trial::Threshold;

use super::Circuit;
use crate::walk::game::fraction::Fraction;
use crate::worker::Worker;

/// On trial the suggestion is poor, which leaves the fractions work to do.
const MOST_SWEEPS: Threshold<usize> = Threshold { usual: 4000, on_trial: 1 };
/// A large circuit gets fewer sweeps, down to this many, so that all of them follow only so many links.
const FEWEST_SWEEPS: usize = 64;
const MOST_LINKS: usize = 1 << 28;
/// Below this share of a value, a difference is taken for rounding.
const NOISE: f64 = 1e-13;

impl Circuit<'_> {
    pub(super) fn suggest(&mut self, worker: &mut Worker<'_>) -> Result<(), Halt> {
        if self.sides.is_empty() {
            return Ok(());
        }
        let odds_and_gain = |link: &super::Link<'_>| {
            let odds = Fraction { above: link.label.share.clone().into(), below: link.label.whole.clone() };
            (link.to as usize, odds.to_float(), Fraction::from(link.gain).to_float())
        };
        let links: Vec<(usize, f64, f64)> = self.links.iter().map(odds_and_gain).collect();
        let floats = |sheet: &super::Sheet| sheet.values.iter().map(|value| value.to_float()).collect();
        let mut sheets: Vec<Vec<f64>> = self.sheets.iter().map(floats).collect();
        for _ in 0..MOST_SWEEPS.get().min(FEWEST_SWEEPS.max(MOST_LINKS / links.len())) {
            worker.machine.check_wanted()?;
            let mut is_settled = true;
            // Members are in the order in which a search met them, so most links lead to later ones.
            for node in (0..self.size()).rev() {
                if let Some(side) = self.side(node) {
                    let (values, sign) = (&sheets[self.sheet_of(side)], f64::from(side.likes as i8));
                    let worth = |link: usize| sign * (values[links[link].0] + links[link].2);
                    // Keeping to an option that is as good as any keeps play out of idle loops.
                    let mut best = worth(self.choices[node]);
                    for link in self.links_of(node) {
                        if worth(link) > best + NOISE * worth(link).abs() {
                            (self.choices[node], best) = (link, worth(link));
                        }
                    }
                }
                for values in &mut sheets {
                    let played = links[self.played_links(node)].iter();
                    let value: f64 = played.map(|&(to, odds, gain)| odds * (values[to] + gain)).sum();
                    let change = (value - std::mem::replace(&mut values[node], value)).abs();
                    is_settled &= change.is_nan() || change <= NOISE * value.abs();
                }
            }
            if is_settled {
                break;
            }
        }
        Ok(())
    }
}
