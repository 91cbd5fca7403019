use super::*;
use crate::seeded::Seeded;

fn form(coefficients: impl IntoIterator<Item = i64>) -> Polynomial {
    Polynomial::linear(coefficients.into_iter().map(Rational::from))
}

fn any_form(random: &mut Seeded, variables: usize) -> Polynomial {
    form((0..=variables).map(|_| random.between(-3, 3)))
}

/// The share of the unit cube in which a sum with positive weights is below a bound, by inclusion and exclusion.
fn share_below(weights: &[i64], bound: i64) -> Rational {
    let corner = |corner: usize| {
        let reached: i64 = (0..weights.len()).filter(|it| corner >> it & 1 == 1).map(|it| weights[it]).sum();
        Integer::from((bound - reached).max(0)).pow(weights.len())
            * (1 - 2 * (corner.count_ones() as i64 % 2))
    };
    let whole: Integer = weights.iter().zip(1..).map(|(weight, n)| Integer::from(weight * n)).product();
    Rational::from_parts_signed((0..1 << weights.len()).map(corner).sum(), whole)
}

#[test]
fn one_cut_of_a_cube_has_the_volume_of_the_formula() {
    let mut random = Seeded(1);
    for round in 0..60 {
        let weights: Vec<i64> = (0..1 + round % 8).map(|_| random.between(1, 4)).collect();
        let bound = random.between(-1, weights.iter().sum::<i64>() + 1);
        let below = form([bound].into_iter().chain(weights.iter().map(|weight| -weight)));
        let found = Region::cube(weights.len()).probability(&[below], &mut 0).unwrap();
        assert_eq!(found, share_below(&weights, bound), "{weights:?} {bound}");
    }
}

/// A cube after some random cuts.
fn any_region(random: &mut Seeded, variables: usize) -> Region {
    let mut region = Region::cube(variables);
    for _ in 0..3 {
        let cut = [any_form(random, variables)];
        let [above, below] =
            [1, -1].map(|sign| region.probability(&[cut[0].scaled(&sign.into())], &mut 0).unwrap());
        let [least, greatest] = region.range(&cut[0], &mut 0);
        if cut[0].degree() == 1 {
            assert_eq!(&above + &below, Rational::ONE);
            assert_eq!(
                [below.is_zero(), above.is_zero()],
                [least >= Rational::ZERO, greatest <= Rational::ZERO]
            );
        }
        if !above.is_zero() {
            region.narrow(&cut, &above, &mut 0);
        }
    }
    region
}

#[test]
fn tidying_changes_no_moment() {
    let mut random = Seeded(2);
    for round in 0..150 {
        let mut region = any_region(&mut random, 1 + round % 3);
        region.join(any_region(&mut random, round % 2));
        let mut quantities = [0, 1].map(|_| any_form(&mut random, region.variables));
        if round % 5 == 0 {
            quantities[0] = quantities[0].times(&quantities[1]);
        }
        let moments = |region: &Region, [x, y]: &[Polynomial; 2]| {
            [form([1]), x.clone(), x.times(y), y.times(y)].map(|it| region.clone().mean(&it, &mut 0).unwrap())
        };
        let before = moments(&region, &quantities);
        region.tidy(&mut quantities, &mut 0);
        assert_eq!(before[0], Rational::ONE);
        assert_eq!(moments(&region, &quantities), before, "round {round}");
    }
}

#[test]
fn the_greater_of_two_draws_forgets_which_it_was() {
    let [first, second] = [0, 1].map(|greater| {
        let (mut region, mut kept) = (Region::cube(2), [Polynomial::variable(greater)]);
        let half = Rational::from_parts(1.into(), 2u8.into());
        region.narrow(&[kept[0].clone().minus(&Polynomial::variable(1 - greater))], &half, &mut 0);
        region.tidy(&mut kept, &mut 0);
        region
    });
    assert_eq!((first.variables, &first.density), (1, &form([0, 2])));
    assert_eq!(first, second);
}
