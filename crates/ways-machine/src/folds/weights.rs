//! What the options of a `__part__` weigh. An option that weighs more than 1 stands for several runs at once.
//!
//! | second argument | weight of an option |
//! | --- | --- |
//! | none | 1 |
//! | `divisor` | 1 over that |
//! | `[weights]` | its own, which is not 0 |
//! | `([weights], divisor)` | its own, over the divisor |
//! | `(items, each, times)` | for the option `k`, of a rising range: `comb(items, k) * each**k * times` |

use ways_math::Natural;
use ways_runtime::iterate::{Odds, Options, Outline};
use ways_runtime::{Heap, Kind, Value};

fn natural(heap: &Heap, number: Value) -> Natural {
    heap.as_integer(number).and_then(|it| it.try_into().ok()).expect("the prelude gives whole numbers")
}

pub(crate) fn odds_of_part(heap: &Heap, options: &Options, weights: Value) -> Option<Odds> {
    let listed = |list: Value| heap.items(list).iter().map(|&weight| natural(heap, weight)).collect();
    let (shares, divisor) = match weights.some()?.kind() {
        Kind::List => (listed(weights), Value::ONE),
        Kind::Tuple => match *heap.items(weights) {
            [list, divisor] => (listed(list), divisor),
            [items, each, times] => {
                (binomials(options, items.as_size(), &natural(heap, each), natural(heap, times)), Value::ONE)
            }
            _ => unreachable!("the prelude gives no other tuple"),
        },
        _ => (Vec::new(), weights),
    };
    Some(Odds { shares, whole: natural(heap, divisor) })
}

/// These are worked out here, as a list of them would be part of each key.
fn binomials(options: &Options, items: usize, each: &Natural, times: Natural) -> Vec<Natural> {
    let Outline::Numbers { first, count, .. } = options.outline() else { unreachable!("they are a range") };
    let [first, count] = [first, count].map(|number| usize::try_from(number).expect("it is at most `items`"));
    let at_first =
        (0..first.min(items - first)).fold(times * each.pow(first), |it, k| it * (items - k) / (k + 1));
    let mut weights = Vec::from_iter((count > 0).then_some(at_first));
    for k in (first..first + count).skip(1) {
        weights.push(&weights[k - first - 1] * (each * (items - k + 1)) / k);
    }
    weights
}
