//! The strategy in the puzzle's own words: each position that best play can meet, named by a few variables.
//!
//! One plain run to each position gives the variables. Those of the state come first. If they leave two positions with
//! different advice alike, as when only a loop knows the round, spent variables are added until they differ.

use std::cmp::Ordering;

use hashbrown::{HashMap, HashSet};
use ways_compile::Span;
use ways_machine::{Bearing, Checkpoint, Halt, Sight};
use ways_runtime::Value;
use ways_runtime::iterate::Options;

use super::fraction;
use super::played::Position;
use super::{Game, Play};
use crate::answers::{Choice, Datum, Local, Shown, Situation, Strategy, Worth};
use crate::numbers::Amount;
use crate::walk::graph::Graph;
use crate::worker::{Goal, Worker};

/// The names of what is no variable of the puzzle, in the order in which they are tried.
const SEES: &str = "sees";
const SEEN: &str = "seen";
const DECIDED: &str = "decided";
const OPTIONS: &str = "options";
const CALLED_AT: &str = "called at";

/// The number of a value that has been written.
type Text = u32;

struct Row<'p> {
    /// Each with how late it is tried. Those of 0 are always shown, if they vary.
    variables: Vec<(&'p str, u8, Text)>,
    advice: Advice,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Advice {
    /// The option taken comes first.
    options: Vec<(Text, Worth)>,
    total: Option<String>,
}

/// A run that has stopped at a state of the graph.
struct Visit {
    node: usize,
    pick: Checkpoint,
    options: Option<Options>,
    next_edge: usize,
    /// What the player sees here, if he does not see all, and the option that he takes.
    memory: Option<[Value; 2]>,
}

struct Reader<'g, 'p> {
    game: &'g Game,
    shows_others: bool,
    texts: Vec<Shown>,
    numbers: HashMap<String, Text>,
    rows: HashMap<Span, Vec<Row<'p>>>,
    met: HashSet<usize>,
    bytes: usize,
}

impl Game {
    pub fn strategy(
        &self,
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        shows_others: bool,
    ) -> Result<Strategy, Halt> {
        let (graph, positions) = self.unfold(worker, start, Goal::Exist, |_| None)?;
        let (texts, numbers, rows, met) = Default::default();
        let mut reader = Reader { game: self, shows_others, texts, numbers, rows, met, bytes: 0 };
        reader.visit_all(worker, &graph, &positions)?;
        let mut places: Vec<(Span, Vec<Row<'_>>)> = reader.rows.drain().collect();
        places.sort_by_key(|(place, _)| (place.file.name.clone(), place.bytes.start, place.bytes.end));
        let situations = places.iter().flat_map(|(place, rows)| reader.situations(place, rows)).collect();
        Ok(Strategy { situations })
    }

    /// The worth of each legal option, by its position.
    fn worths(&self, (state, sequel): Position) -> Vec<(usize, fraction::Value)> {
        let arena = &self.arena;
        match &self.play {
            Play::Open(values) => {
                let payoff = arena.side(state).map_or(0, |side| side.payoff);
                let worth = |(option, step)| (option, values.through(arena, payoff, step).into_owned());
                arena.legal_steps(state).map(worth).collect()
            }
            Play::Hidden(beliefs) => {
                let options = beliefs.options(beliefs.at(arena, sequel, state));
                options.map(|(option, worth)| (option, fraction::Value::Finite(worth))).collect()
            }
        }
    }
}

impl<'p> Reader<'_, 'p> {
    /// Goes depth first through the tree of the shortest runs to each state.
    fn visit_all(
        &mut self,
        worker: &mut Worker<'p>,
        graph: &Graph,
        positions: &[Position],
    ) -> Result<(), Halt> {
        let mut found_by = vec![None; graph.states()];
        for (from, edge) in graph.all_edges() {
            edge.to
                .state()
                .filter(|&to| to > 0)
                .into_iter()
                .for_each(|to| _ = found_by[to].get_or_insert((from, edge.choice)));
        }
        worker.machine.run.manner = graph.manner;
        let mut path = Vec::new();
        self.visit(worker, &mut path, 0, positions[0])?;
        while let Some(visit) = path.last_mut() {
            let Some(edge) = graph.edges_of(visit.node).get(visit.next_edge) else {
                path.pop();
                continue;
            };
            visit.next_edge += 1;
            if let Some(to) = edge.to.state().filter(|&to| found_by[to] == Some((visit.node, edge.choice))) {
                worker.machine.restore(&visit.pick);
                let option =
                    visit.options.as_ref().map(|options| option_at(worker, options, edge.choice as usize));
                option.into_iter().for_each(|option| worker.machine.deliver(option));
                self.visit(worker, &mut path, to, positions[to])?;
            }
        }
        Ok(())
    }

    fn visit(
        &mut self,
        worker: &mut Worker<'p>,
        path: &mut Vec<Visit>,
        node: usize,
        position: Position,
    ) -> Result<(), Halt> {
        worker.check_room(self.bytes)?;
        worker.advance()?;
        let (terms, mut memory) = (worker.machine.terms(), None);
        let options = worker.machine.offer()?.map(|offer| offer.options);
        if let (Some((_, sight)), Some(options)) = (terms, &options) {
            let mut name = position.0;
            if let Play::Hidden(beliefs) = &self.game.play {
                name = beliefs.at(&self.game.arena, position.1, position.0);
                let seen = if let Sight::Only(seen) = sight { seen } else { Value::NONE };
                let pair = [seen, option_at(worker, options, self.game.choice(position).0)];
                let pair = pair.map(|value| ways_runtime::library::frozen(&mut worker.machine.heap, value));
                let [seen, taken] = pair.map(|value| worker.check(value));
                memory = Some([seen?, taken?]);
            }
            if self.met.insert(name) {
                self.add_row(worker, path, position, options, memory.map(|[seen, _]| seen))?;
            }
        }
        path.push(Visit { node, pick: worker.machine.save(), options, next_edge: 0, memory });
        Ok(())
    }

    fn add_row(
        &mut self,
        worker: &mut Worker<'p>,
        path: &[Visit],
        position: Position,
        options: &Options,
        seen: Option<Value>,
    ) -> Result<(), Halt> {
        let (game, mut variables, mut total) = (self.game, Vec::<(&str, u8, Value)>::new(), None);
        let carries = game.arena.carries[position.0];
        for (name, value, bearing) in worker.machine.bearings(game.policy.as_ref()) {
            if bearing == Bearing::Total && carries && total.is_none() {
                total = Some(name);
            } else if seen.is_none() {
                // Of a recursion, only the innermost call is shown.
                variables.retain(|&(other, ..)| other != name);
                variables.push((name, u8::from(bearing == Bearing::Spent), value));
            }
        }
        let heap = &mut worker.machine.heap;
        if let Some(seen) = seen {
            let earlier =
                |part: usize| Vec::from_iter(path.iter().filter_map(|visit| Some(visit.memory?[part])));
            variables.extend([
                (SEES, 0, seen),
                (SEEN, 2, heap.list(&earlier(0))),
                (DECIDED, 3, heap.list(&earlier(1))),
            ]);
        }
        let mut rest = options.clone();
        let offered = Vec::from_iter(std::iter::from_fn(|| rest.next(heap)));
        variables.push((OPTIONS, 4, heap.list(&offered)));
        if seen.is_none() && worker.machine.frames.len() > worker.machine.root + 1 {
            let calls = worker.machine.diagnostic(ways_runtime::ExceptionType::RuntimeError, "").calls;
            let lines: Vec<Value> = calls.iter().rev().map(|call| Value::size(call.line())).collect();
            variables.push((CALLED_AT, 5, worker.machine.heap.list(&lines)));
        }
        // A variable that cannot be written, such as a list that holds itself, is no reason to lose the answer.
        let written = |(name, rank, value)| Some((name, rank, self.text_of(worker, value).ok()?));
        let variables: Vec<_> = variables.into_iter().filter_map(written).collect();

        let (taken, mut worths) = (game.choice(position).0, game.worths(position));
        worths.sort_by_key(|&(option, _)| option != taken);
        worths.truncate(if self.shows_others { usize::MAX } else { 1 });
        self.bytes +=
            256 * (variables.len() + worths.len()) + worths.iter().map(|it| 3 * it.1.bytes()).sum::<usize>();
        let options = worths
            .iter()
            .map(|(option, value)| Ok((self.text_of(worker, offered[*option])?, worth_of(value))));
        let total = carries.then(|| scaled(total.unwrap_or("total"), &game.arena.scale));
        let advice = Advice { options: options.collect::<Result<_, Halt>>()?, total };
        if let Some(place) = worker.machine.place() {
            self.rows.entry(place).or_default().push(Row { variables, advice });
        }
        Ok(())
    }

    fn text_of(&mut self, worker: &mut Worker<'_>, value: Value) -> Result<Text, Halt> {
        let text = worker.repr(value)?;
        if let Some(&number) = self.numbers.get(&text) {
            return Ok(number);
        }
        let structure = worker.check(Shown::structure(&worker.machine.heap, value))?;
        self.bytes += 64 * text.len();
        self.numbers.insert(text.clone(), self.texts.len() as Text);
        self.texts.push(Shown { text, ..structure });
        Ok(self.texts.len() as Text - 1)
    }

    /// Those of one `decide`, in the order of their variables.
    fn situations(&self, place: &Span, rows: &[Row<'p>]) -> Vec<Situation> {
        let names = telling_names(rows);
        let mut rows: Vec<(Vec<Option<Text>>, &Advice)> = rows
            .iter()
            .map(|row| (names.iter().map(|name| row.value(name)).collect(), &row.advice))
            .collect();
        let mut seen = HashSet::new();
        rows.retain(|row| seen.insert(row.clone()));
        let datum = |text: &Option<Text>| text.and_then(|text| self.texts[text as usize].datum.as_ref());
        rows.sort_by(|(a, _), (b, _)| {
            let mut orders =
                a.iter().zip(b).filter(|(a, b)| a != b).map(|(a, b)| Datum::rank(datum(a), datum(b)));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        let (line, shown) = (place.line(), |text: Text| self.texts[text as usize].clone());
        let situation = |(values, advice): (Vec<Option<Text>>, &Advice)| {
            let local = |(name, text): (&&str, Option<Text>)| {
                Some(Local { name: (*name).to_owned(), value: shown(text?) })
            };
            let choice =
                |(option, worth): &(Text, Worth)| Choice { option: shown(*option), worth: worth.clone() };
            Situation {
                place: place.clone(),
                line,
                variables: names.iter().zip(values).filter_map(local).collect(),
                taken: choice(&advice.options[0]),
                others: advice.options[1..].iter().map(choice).collect(),
                total: advice.total.clone(),
            }
        };
        rows.into_iter().map(situation).collect()
    }
}

impl Row<'_> {
    fn value(&self, name: &str) -> Option<Text> {
        self.variables.iter().find(|&&(other, ..)| other == name).map(|&(.., text)| text)
    }
}

/// The variables to show, in the order in which they were met.
fn telling_names<'p>(rows: &[Row<'p>]) -> Vec<&'p str> {
    let mut all: Vec<(&str, u8)> = Vec::new();
    for &(name, rank, _) in rows.iter().flat_map(|row| &row.variables) {
        match all.iter_mut().find(|(other, _)| *other == name) {
            Some((_, least)) => *least = rank.min(*least),
            None => all.push((name, rank)),
        }
    }
    let variety = |name: &str| rows.iter().map(|row| row.value(name)).collect::<HashSet<_>>().len();
    all.retain(|(name, _)| variety(name) > 1);
    // How many rows look like one with other advice.
    let confusion = |names: &[&str]| {
        let mut groups: HashMap<Vec<Option<Text>>, (&Advice, usize, bool)> = HashMap::new();
        for row in rows {
            let group = groups.entry(names.iter().map(|name| row.value(name)).collect()).or_insert((
                &row.advice,
                0,
                false,
            ));
            *group = (group.0, group.1 + 1, group.2 || *group.0 != row.advice);
        }
        groups.values().filter(|group| group.2).map(|group| group.1 * (group.1 - 1)).sum::<usize>()
    };
    let mut names: Vec<&str> = all.iter().filter(|(_, rank)| *rank == 0).map(|&(name, _)| name).collect();
    let mut left = confusion(&names);
    while left > 0 {
        let with = |&(name, rank): &(&'p str, u8)| {
            (confusion(&[&names[..], &[name]].concat()), rank, variety(name), name)
        };
        let Some((fewer, .., name)) = all.iter().map(with).min().filter(|best| best.0 < left) else { break };
        names.push(name);
        left = fewer;
    }
    all.into_iter().map(|(name, _)| name).filter(|name| names.contains(name)).collect()
}

fn option_at(worker: &mut Worker<'_>, options: &Options, position: usize) -> Value {
    let mut options = options.clone();
    options.skip(position as u64);
    options.next(&mut worker.machine.heap).expect("a plain run has the options of its state")
}

fn worth_of(value: &fraction::Value) -> Worth {
    match value {
        fraction::Value::Finite(fraction) => Worth::Finite(fraction.to_rational()),
        fraction::Value::Infinite(Ordering::Less) => Worth::NegativeInfinite,
        fraction::Value::Infinite(_) => Worth::Infinite,
    }
}

fn scaled(name: &str, scale: &Amount) -> String {
    match scale {
        Amount::Small(1) => name.to_owned(),
        Amount::Small(-1) => format!("-{name}"),
        _ => format!("{} * {name}", scale.to_rational()),
    }
}
