//! Games with a coat of states that make no difference, or nearly none, judged by the dense solver on all their states.

use ways_engine::Rational;
use ways_math::seeded::Seeded;

use super::{Game, Move};

const COPIES: i64 = 3;

/// Each square becomes several, and a move leads to any copy of its target. Sometimes one move is then spoilt.
fn coated(game: &Game, random: &mut Seeded) -> Game {
    let mut copy = |moves: &Vec<Move>| -> Vec<Move> {
        let halves = moves.iter().flat_map(|&step| [step, step]);
        let to = |step: Move, copy: i64| if step.to < 0 { step.to } else { step.to * COPIES + copy % COPIES };
        halves.map(|step| Move { to: to(step, random.bits(8) as i64), ..step }).collect()
    };
    let mut squares: Vec<_> =
        game.0.iter().flat_map(|moves| [moves; COPIES as usize]).map(&mut copy).collect();
    let square = random.bits(8) as usize % squares.len();
    match (random.bits(2), &mut squares[square][0]) {
        (0, step) => step.weight += 1,
        (1, step) => step.adds += 1,
        (2, step) => step.restarts ^= true,
        _ => {}
    }
    Game(squares)
}

#[test]
fn lumped_games_match_a_dense_solver() {
    let mut random = Seeded(9);
    for seed in 0..100 {
        let game = coated(&Game::new(seed), &mut random);
        let ((exits, sum), (mut script, call)) = (game.odds(), game.by_chance("total"));
        let (survival, mean) =
            (exits.values().fold(Rational::ZERO, |all, odds| all + odds), script.mean(&call).unwrap());
        assert_eq!(mean.answer, (!survival.is_zero()).then(|| sum / &survival), "seed {seed}");
        let (mut script, call) = game.by_chance("square");
        let odds: Vec<_> =
            script.tally(&call).unwrap().answer.into_iter().map(|(_, odds)| odds * &survival).collect();
        assert_eq!(odds, Vec::from_iter(exits.into_values()), "seed {seed}");
    }
}
