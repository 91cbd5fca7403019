//! What the clues and the question need of each wire, worked out backwards from them.
//!
//! If ten dice must add up to at most 20, then the first five must add up to at most 15, and a way that has more is
//! dropped there. If all that matters is whether a streak reaches 5, then a streak of 7 is kept as 5.
//!
//! Moving a wire's value into what is kept of it must change no test, and nothing that is kept of a later wire.

use ways_network::Bounds;

use super::circuit::Circuit;
use super::gates::{Gate, Wire, hull, only, overlap, sum_bounds};

pub const ANYTHING: Bounds = Bounds { least: i64::MIN, greatest: i64::MAX };

#[derive(Clone, Copy)]
pub struct Need {
    /// A way in which the value lies outside is dropped.
    pub allowed: Bounds,
    /// A value that lies outside is as good as the nearer end.
    pub kept: Bounds,
    pub is_worked_out: bool,
}

impl Need {
    pub fn is_read(&self) -> bool {
        self.kept.least < self.kept.greatest
    }
}

/// `demands` must hold, and the `exact` wires are needed in full. `None` if there is plainly no solution.
pub fn needs(circuit: &Circuit, demands: &[(Wire, Bounds)], exact: &[Wire]) -> Option<Vec<Need>> {
    let allowed = allowed(circuit, demands)?;
    let (mut reached, mut bounds) = (circuit.bounds.clone(), circuit.bounds.clone());
    for (wire, gate) in circuit.gates.iter().enumerate().filter(|&(wire, _)| !circuit.timings[wire].is_rank) {
        if !matches!(gate, Gate::Pick(_)) {
            reached[wire] = overlap(reached[wire], gate.bounds(&circuit.ground.network, &bounds));
        }
        bounds[wire] = Some(overlap(reached[wire], allowed[wire])).filter(|it| it.least <= it.greatest)?;
    }

    let mut wanted = Wanted { bounds: &bounds, spans: vec![None; bounds.len()] };
    exact.iter().for_each(|&wire| wanted.add(wire, ANYTHING));
    let need = |wire: Wire| {
        // A rank changes as more items are dealt.
        let kept =
            wanted.spans[wire].map(|span| if circuit.timings[wire].is_rank { bounds[wire] } else { span });
        let told_apart = kept.into_iter().chain(edges(bounds[wire], reached[wire])).reduce(hull);
        told_apart.into_iter().for_each(|span| wanted.pass_on(&circuit.gates[wire], span));
        let kept = kept.unwrap_or(only(bounds[wire].least));
        Need { allowed: bounds[wire], kept, is_worked_out: told_apart.is_some() }
    };
    let mut needs: Vec<_> = (0..bounds.len()).rev().map(need).collect();
    needs.reverse();
    Some(needs)
}

/// The least span that tells the values within `inner` from the others within `outer`, if there are any.
fn edges(inner: Bounds, outer: Bounds) -> Option<Bounds> {
    let below = (inner.least > outer.least).then(|| Bounds { least: inner.least - 1, greatest: inner.least });
    let above = (inner.greatest < outer.greatest)
        .then(|| Bounds { least: inner.greatest, greatest: inner.greatest + 1 });
    below.into_iter().chain(above).reduce(hull)
}

/// For each term, the values with which the sum can lie within `span`. They are rounded inwards or outwards.
fn shares(
    (terms, constant): (&[(i64, Wire)], i64),
    span: Bounds,
    bounds: &[Bounds],
    rounds_inwards: bool,
) -> impl Iterator<Item = (Wire, Bounds)> {
    let whole = sum_bounds(terms, constant, bounds);
    terms.iter().map(move |&(factor, wire)| {
        let own = sum_bounds(&[(factor, wire)], 0, bounds);
        let least = i128::from(span.least) - i128::from(whole.greatest - own.greatest);
        let greatest = i128::from(span.greatest) - i128::from(whole.least - own.least);
        let (least, greatest) = if factor > 0 { (least, greatest) } else { (-greatest, -least) };
        let divided = |end: i128, rounds_up: bool| {
            let factor = i128::from(factor.abs());
            let quotient = (end + if rounds_up { factor - 1 } else { 0 }).div_euclid(factor);
            quotient.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        };
        (wire, Bounds { least: divided(least, rounds_inwards), greatest: divided(greatest, !rounds_inwards) })
    })
}

fn allowed(circuit: &Circuit, demands: &[(Wire, Bounds)]) -> Option<Vec<Bounds>> {
    let mut allowed = circuit.bounds.clone();
    let narrow = |allowed: &mut [Bounds], wire: Wire, span: Bounds| {
        if !circuit.timings[wire].is_rank {
            allowed[wire] = overlap(allowed[wire], span);
        }
    };
    demands.iter().for_each(|&(wire, span)| narrow(&mut allowed, wire, span));
    for (wire, gate) in circuit.gates.iter().enumerate().rev() {
        let span = Some(allowed[wire]).filter(|span| span.least <= span.greatest)?;
        let mut narrow = |wire, span| narrow(&mut allowed, wire, span);
        match *gate {
            _ if span == circuit.bounds[wire] => {}
            Gate::Sum(ref terms, constant) => {
                shares((terms, constant), span, &circuit.bounds, true).for_each(|(it, own)| narrow(it, own));
            }
            Gate::Within(input, least, greatest) if span.least == 1 => {
                narrow(input, Bounds { least, greatest })
            }
            Gate::Within(input, least, greatest) if least <= circuit.bounds[input].least => {
                narrow(input, Bounds { least: greatest + 1, ..ANYTHING });
            }
            Gate::Within(input, least, greatest) if greatest >= circuit.bounds[input].greatest => {
                narrow(input, Bounds { greatest: least - 1, ..ANYTHING });
            }
            Gate::Least(ref wires) => {
                wires.iter().for_each(|&it| narrow(it, Bounds { least: span.least, ..ANYTHING }));
            }
            Gate::Greatest(ref wires) => {
                wires.iter().for_each(|&it| narrow(it, Bounds { greatest: span.greatest, ..ANYTHING }));
            }
            _ => {}
        }
    }
    Some(allowed)
}

/// For each wire, the values that its readers tell apart.
struct Wanted<'b> {
    bounds: &'b [Bounds],
    spans: Vec<Option<Bounds>>,
}

impl Wanted<'_> {
    fn add(&mut self, wire: Wire, span: Bounds) {
        let span = overlap(span, self.bounds[wire]);
        if span.least < span.greatest {
            self.spans[wire] = Some(self.spans[wire].map_or(span, |old| hull(old, span)));
        }
    }

    /// Notes what it takes to tell the gate's values within `span` apart.
    fn pass_on(&mut self, gate: &Gate, span: Bounds) {
        match *gate {
            Gate::Sum(ref terms, constant) => {
                shares((terms, constant), span, self.bounds, false).for_each(|(it, own)| self.add(it, own));
            }
            Gate::Within(input, least, greatest) => {
                let edges = edges(Bounds { least, greatest }, self.bounds[input]);
                edges.into_iter().for_each(|edges| self.add(input, edges));
            }
            Gate::Least(ref wires) | Gate::Greatest(ref wires) => {
                wires.iter().for_each(|&it| self.add(it, span));
            }
            Gate::If(selector, ..) | Gate::Element(selector, _) => {
                self.add(selector, ANYTHING);
                gate.inputs()[1..].iter().for_each(|&it| self.add(it, span));
            }
            _ => gate.inputs().into_iter().for_each(|it| self.add(it, ANYTHING)),
        }
    }
}
