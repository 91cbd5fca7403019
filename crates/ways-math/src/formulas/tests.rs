use super::*;
use crate::seeded::Seeded;

fn fraction(text: &str) -> Rational {
    text.parse().unwrap()
}

fn of(coefficients: &[i64]) -> Formula {
    Formula { above: Polynomial::new(coefficients.iter().copied()), below: Polynomial::one() }
}

fn drawn(random: &mut Seeded, bits: u32) -> Formula {
    let terms = 1 + random.bits(4);
    let coefficients = (0..terms).map(|_| random.bits(bits) as i64 - random.bits(bits) as i64);
    of(&coefficients.chain([1]).collect::<Vec<_>>())
}

#[test]
fn arithmetic_matches_that_of_values_and_cancels_planted_factors() {
    let (mut random, point) = (Seeded(5), fraction("1009/3001"));
    for round in 0..150 {
        let [a, b, c, d] = [(); 4].map(|()| drawn(&mut random, [2, 20, 62][round % 3]));
        let (x, y) = (a.over(&b.times(&c)).unwrap(), d.times(&b).over(&c.times(&a.power(2))).unwrap());
        let value = |formula: &Formula| formula.at(&point).unwrap();
        assert_eq!(value(&x.plus(&y)), value(&x) + value(&y), "round {round}");
        assert_eq!(value(&x.times(&y)), value(&x) * value(&y), "round {round}");
        assert_eq!(x.plus(&y).minus(&y), x, "round {round}");
        assert_eq!(a.times(&c).over(&b.times(&c)), a.over(&b), "round {round}");
    }
}

#[test]
fn planted_roots_are_found_and_no_others() {
    let mut random = Seeded(6);
    for round in 0..100 {
        // x² + 1 has no root, and 2x² - 1 has one that is no fraction.
        let (mut formula, mut expected) = (of(&[1, 0, 1]).times(&of(&[-1, 0, 2])), Vec::new());
        for _ in 0..random.bits(3) {
            let bits = [2, 8, 60][round % 3];
            let (above, below) = (random.bits(bits) as i64, 1 + random.bits(bits) as i64);
            formula = formula.times(&of(&[-above, below]).power(1 + random.bits(1) as usize));
            expected.extend((above <= below).then(|| fraction(&format!("{above}/{below}"))));
        }
        expected.sort();
        expected.dedup();
        let roots = Domain::default().solve(&formula, &Rational::ZERO).unwrap();
        let (exact, others): (Vec<_>, Vec<_>) = roots.iter().partition(|root| root.as_fraction().is_some());
        assert_eq!(exact.iter().map(|root| root.near()).collect::<Vec<_>>(), expected, "round {round}");
        assert_eq!(others.iter().map(ToString::to_string).collect::<Vec<_>>(), ["about 0.707106781187"]);
    }
}

#[test]
fn a_domain_bounds_roots_and_peaks() {
    let (mut domain, hump) = (Domain::default(), of(&[0, 3, -4]));
    let places = |domain: &Domain, formula: &Formula, is_greatest| {
        let Peak { value, places } = domain.peak(formula, is_greatest).unwrap();
        (
            value.map(|value| value.to_string()),
            places.iter().map(Real::to_string).collect::<Vec<_>>().join(" "),
        )
    };
    assert_eq!(places(&domain, &hump, true), (Some("9/16".into()), "3/8".into()));
    assert_eq!(places(&domain, &hump, false), (Some("-1".into()), "1".into()));
    assert_eq!(places(&domain, &of(&[1, -3]).reciprocal().unwrap(), false), (None, "1/3".into()));
    domain.require(&of(&[1, -4, 4]));
    assert!(domain.is_whole());
    domain.require(&of(&[1, -3]));
    assert_eq!(domain.intervals(), [(Rational::ZERO.into(), fraction("1/3").into())]);
    assert_eq!(places(&domain, &hump, true), (Some("5/9".into()), "1/3".into()));
    assert_eq!(domain.solve(&hump, &fraction("1/2")), Some(vec![fraction("1/4").into()]));
}

#[test]
fn formulas_are_written_as_python() {
    let ratio = |above: &[i64], below: &[i64]| of(above).over(&of(below)).unwrap();
    let cases = [
        (ratio(&[0, 0, 1], &[1, -2, 2]), "p**2/(2*p**2 - 2*p + 1)", "p**2/(2*p**2 - 2*p + 1)"),
        (ratio(&[0, 0, 4, -4], &[1]), "-4*p**3 + 4*p**2", "4*p**2*(1 - p)"),
        (ratio(&[9, -5], &[5, -5]), "(9 - 5*p)/(5 - 5*p)", "(9 - 5*p)/(5*(1 - p))"),
        (ratio(&[-1], &[0, 0, 2]), "-1/(2*p**2)", "-1/(2*p**2)"),
        (ratio(&[1, 0, 2, 0, 1], &[0, 0, 1]), "(p**4 + 2*p**2 + 1)/p**2", "(p**2 + 1)**2/p**2"),
        (Formula::default(), "0", "0"),
    ];
    for (formula, text, factored) in cases {
        assert_eq!((formula.text("p").as_str(), formula.factored("p").as_str()), (text, factored));
    }
}
