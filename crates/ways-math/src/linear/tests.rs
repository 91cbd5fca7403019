use super::modulus::Modulus;
use super::*;
use crate::Rational;
use crate::seeded::Seeded;

fn solved(system: &System) -> Vec<Rational> {
    let all: Vec<usize> = (0..system.size()).collect();
    let Solution { numerators, denominator } = system.solve::<()>(&all, &mut |_| Ok(())).unwrap();
    numerators.into_iter().map(|numerator| Rational::from_parts(numerator, denominator.clone())).collect()
}

/// Gauss and Jordan's elimination on the whole matrix of fractions.
fn solved_densely(system: &System) -> Vec<Rational> {
    let size = system.size();
    let mut rows = vec![vec![Rational::ZERO; size + 1]; size];
    for (equation, row) in rows.iter_mut().enumerate() {
        row[size] = system.equations[equation].1.clone().into();
        for (unknown, times) in system.terms_of(equation) {
            row[*unknown as usize] += Rational::from(times.clone());
        }
    }
    for pivot in 0..size {
        let unit: Vec<Rational> = rows[pivot].iter().map(|entry| entry / &rows[pivot][pivot]).collect();
        for row in &mut rows {
            let times = row[pivot].clone();
            row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry -= &times * unit);
        }
        rows[pivot] = unit;
    }
    rows.into_iter().map(|row| row[size].clone()).collect()
}

#[test]
fn generated_systems_match_dense_elimination() {
    let mut random = Seeded(11);
    for round in 0..200 {
        // A few are large and full enough to end in a dense matrix of more than one block of rows.
        let (least, terms) = if round % 50 == 0 { (24, 5) } else { (1, 2) };
        let (size, mut system) = (least + random.bits(4) as usize, System::default());
        // The sizes lie on both sides of what fits a machine word.
        let (bits, power) = [(3, 1), (20, 1), (54, 1), (64, 1), (50, 3)][round % 5];
        for equation in 0..size {
            let mut diagonal = Integer::from(1 + random.bits(3));
            for _ in 0..random.bits(terms) {
                let times = Integer::from(random.bits(bits)).pow(power);
                diagonal += &times;
                system.term(random.bits(16) as usize % size, -times);
            }
            system.term(equation, diagonal);
            system.equals(Integer::from(random.bits(bits)) - random.bits(bits));
        }
        assert_eq!(solved(&system), solved_densely(&system), "round {round}");
    }
}

#[test]
fn a_pivot_that_the_prime_divides_is_no_obstacle() {
    let (prime, mut system) = (Modulus::first().prime, System::default());
    system.term(0, prime.into());
    system.equals(3.into());
    assert_eq!(solved(&system), [Rational::from_parts(3.into(), prime.into())]);
}

#[test]
fn a_factor_that_the_mix_hides_is_found() {
    // In the first mix, the two unknowns cancel.
    let mut system = System::default();
    for (unknown, constant) in [share(1, 0), -share(0, 0)].into_iter().enumerate() {
        system.term(unknown, 1009.into());
        system.equals(constant.into());
    }
    assert_eq!(solved(&system), solved_densely(&system));
}

#[test]
fn a_long_chain_with_thousands_of_digits_matches_its_formula() {
    // A gambler who wins 9 bets to every 10 that he loses, from each stake.
    let (goal, mut system) = (2000, System::default());
    for stake in 0..=goal {
        system.term(stake, 19.into());
        if stake % goal != 0 {
            system.term(stake + 1, (-9).into());
            system.term(stake - 1, (-10).into());
        }
        system.equals(if stake == goal { 19.into() } else { 0.into() });
    }
    let Solution { numerators, denominator } = system.solve::<()>(&[1500], &mut |_| Ok(())).unwrap();
    let lead = |stake| Rational::from_parts(10.into(), 9u8.into()).pow(stake) - Rational::ONE;
    assert_eq!(Rational::from_parts(numerators[0].clone(), denominator), lead(1500) / lead(2000));
}
