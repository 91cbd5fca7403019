//! Play that may never end. It is worth 0 or, if a counter runs, is without bound.

use std::cmp::Ordering;

use ways_math::trial;

use super::attraction::{Role, Rule};
use super::{Circuit, Unsolved};
use crate::numbers::Amount;
use crate::walk::game::arena::Turn;
use crate::walk::game::fraction::Value;
use crate::walk::game::rules;

impl Circuit<'_> {
    /// Settles the members whose value is infinite. Under a counter it leaves the others a policy that ends, whatever
    /// the side does that would rather go on. Says whether all endless play is known to drift the same way.
    pub(super) fn find_infinities(&mut self) -> Result<bool, Unsolved> {
        let exits = self.sheets.iter().take(1).flat_map(|sheet| &sheet.values).map(Value::infinity);
        let mut signs: Vec<Ordering> = exits.filter(|sign| sign.is_ne()).collect();
        signs.dedup();
        match signs[..] {
            [_, _, ..] => return Err(rules::opposite_infinities(&self.arena.sides).into()),
            [] if !self.counts => return Ok(true),
            [sign] if !self.counts => {
                self.reach_infinite_exits(sign);
                return Ok(true);
            }
            _ => {}
        }
        let inner = |link: usize| {
            if self.is_exit(link) { &Amount::ZERO } else { self.links[link].gain }.cmp(&Amount::ZERO)
        };
        let drifts: Vec<Ordering> = (0..self.links.len()).map(inner).collect();
        // Such play would be worth 0, and not the total so far.
        if self.can_stay(|link| drifts[link].is_eq()) {
            return Err(Unsolved::NeedsTotal);
        }
        let disliked = self.sides.first().map(|&side| self.arena.sides[side as usize].likes.reverse());
        let sign =
            signs.pop().unwrap_or(match [Ordering::Less, Ordering::Greater].map(|it| drifts.contains(&it)) {
                [true, false] => Ordering::Less,
                [false, true] => Ordering::Greater,
                _ => disliked.unwrap_or(Ordering::Less),
            });
        let is_sure = !drifts.contains(&sign.reverse()) || !self.can_stay(|_| true);
        self.sides.sort_by_key(|&side| self.arena.sides[side as usize].likes == sign);
        while self.rule_out_endless(sign) {
            if !is_sure {
                return Err(Unsolved::NeedsTotal);
            }
        }
        Ok(is_sure)
    }

    /// Makes infinite the members from which play cannot be made sure to end, and says whether there were any.
    fn rule_out_endless(&mut self, sign: Ordering) -> bool {
        let leads_on = |it: &Self, link: usize| it.is_finite(it.links[link].to as usize);
        let rule = |it: &Self, node| match it.side(node) {
            _ if !it.is_finite(node) => Rule::Never,
            Some(side) if side.likes != sign => Rule::Steered,
            Some(_) => Rule::All,
            None if it.links_of(node).all(|link| leads_on(it, link)) => Rule::Any,
            None => Rule::Never,
        };
        let role =
            |it: &Self, link| if it.is_exit(link) && leads_on(it, link) { Role::Good } else { Role::Open };
        let ends = self.attract(rule, role);
        let lost: Vec<usize> = (0..self.size()).filter(|&node| self.is_finite(node) && !ends[node]).collect();
        for &node in &lost {
            let goes_on = |&link: &usize| {
                !ends.get(self.links[link].to as usize).copied().unwrap_or_else(|| leads_on(self, link))
            };
            let is_keen = self.side(node).is_some_and(|side| side.likes == sign);
            self.choices[node] =
                self.links_of(node).find(|link| !is_keen || goes_on(link)).unwrap_or_default();
        }
        self.make_infinite(lost.iter().copied(), sign);
        !lost.is_empty()
    }

    /// Where no counter runs yet, only an exit can be infinite.
    fn reach_infinite_exits(&mut self, sign: Ordering) {
        let rule = |it: &Self, node| match it.side(node) {
            Some(side) if side.likes == sign => Rule::Steered,
            Some(_) => Rule::All,
            None => Rule::Any,
        };
        let role = |it: &Self, link: usize| {
            if it.is_finite(it.links[link].to as usize) { Role::Open } else { Role::Good }
        };
        let is_lost = self.attract(rule, role);
        self.make_infinite((0..self.size()).filter(|&node| is_lost[node]), sign);
        for node in (0..self.size()).filter(|&node| !is_lost[node]) {
            let finite = self.links_of(node).find(|&link| self.is_finite(self.links[link].to as usize));
            self.choices[node] = finite.unwrap_or_default();
        }
    }

    fn make_infinite(&mut self, nodes: impl Iterator<Item = usize>, sign: Ordering) {
        for node in nodes {
            trial::reach("play without bound");
            self.sheets[0].values[node] = Value::Infinite(sign);
        }
    }

    /// Better options have led into loops that play never leaves, so those gain on each lap. A player who is alone can
    /// get there from every member.
    pub(super) fn gain_for_ever(&mut self, endless: &[usize]) -> Result<(), Unsolved> {
        let ([side], true) = (&self.sides[..], self.sheets[0].values.iter().all(|it| it.finite().is_some()))
        else {
            return Err(Unsolved::NeedsTotal);
        };
        let (sign, mut is_endless) = (self.arena.sides[*side as usize].likes, vec![false; self.size()]);
        endless.iter().for_each(|&node| is_endless[node] = true);
        let rule = |it: &Self, node: usize| match it.side(node) {
            _ if is_endless[node] => Rule::Always,
            Some(_) => Rule::Steered,
            None => Rule::Any,
        };
        self.attract(rule, |_, _| Role::Open);
        self.make_infinite(0..self.size(), sign);
        Ok(())
    }

    /// Whether a member's value is worse for the side than play that never ends.
    fn is_losing(&self, side: u32, node: usize) -> bool {
        let side = &self.arena.sides[side as usize];
        self.sheets[self.sheet_of(side)].values[node].compare(&Value::ZERO) == side.likes.reverse()
    }

    /// Has the side stay for ever among members where it loses, if it can, and says whether it could.
    pub(super) fn linger(&mut self, rank: usize) -> bool {
        let side = self.sides[rank];
        let is_losing = |it: &Self, node| it.is_finite(node) && it.is_losing(side, node);
        if self.counts || !(0..self.size()).any(|node| is_losing(self, node)) {
            return false;
        }
        // A later side will answer with any option that costs it nothing.
        let (is_best, is_answered) = (self.best_links(), self.is_zero_sum() && rank + 1 < self.sides.len());
        let rule = |it: &Self, node| match it.turn(node) {
            _ if !is_losing(it, node) => Rule::Always,
            Turn::Player(own) if own == side => Rule::All,
            Turn::Player(_) if !is_answered => Rule::Chosen,
            _ => Rule::Any,
        };
        let role = |it: &Self, link: usize| match is_best[link] {
            true if it.is_exit(link) => Role::Good,
            true => Role::Open,
            false => Role::Ignored,
        };
        let (leaves, mut has_changed) = (self.attract(rule, role), false);
        for node in (0..self.size()).filter(|&node| !leaves[node]) {
            let stays =
                |&link: &usize| is_best[link] && leaves.get(self.links[link].to as usize) == Some(&false);
            if self.turn(node) == Turn::Player(side) && !stays(&self.choices[node]) {
                trial::reach("a player who stalls");
                (self.choices[node], has_changed) =
                    (self.links_of(node).find(stays).unwrap_or_default(), true);
            }
        }
        has_changed
    }

    /// Has each player take the first of his best options, unless that would let play go on for ever.
    pub(super) fn take_first_of(&mut self, is_best: &[bool]) {
        for node in 0..self.size() {
            if self.is_finite(node) {
                self.choices[node] = self.links_of(node).find(|&link| is_best[link]).unwrap_or_default();
            }
        }
        let (is_zero_sum, mut ends) = (self.is_zero_sum(), vec![false; self.size()]);
        // Exits from which play is sure to end are tried first.
        for takes_any_exit in [false, true] {
            let rule = |it: &Self, node: usize| match it.turn(node) {
                _ if ends[node] => Rule::Always,
                _ if !it.is_finite(node) => Rule::Never,
                // He would gladly go round for ever, so the other side must not count on his first option.
                Turn::Player(side) if is_zero_sum && !it.counts && it.is_losing(side, node) => Rule::All,
                Turn::Player(_) => Rule::Steered,
                Turn::Chance => Rule::Any,
            };
            let role = |it: &Self, link: usize| match (it.links[link].to as usize).checked_sub(it.size()) {
                _ if !is_best[link] => Role::Ignored,
                Some(exit) if takes_any_exit || !it.may_not_end[exit] => Role::Good,
                _ => Role::Open,
            };
            ends = self.attract(rule, role);
            if !ends.contains(&false) {
                break;
            }
        }
    }

    /// For each member, whether play from it may never end.
    pub(super) fn find_endless_play(&self) -> Vec<bool> {
        let mut may_not_end = [&vec![false; self.size()], &self.may_not_end[..]].concat();
        let components = self.played_components();
        for members in components.iter() {
            let links = members.iter().flat_map(|&node| self.played_links(node as usize));
            let is_outside =
                |&to: &usize| to >= self.size() || !components.are_together(members[0] as usize, to);
            let mut beyond = links.map(|link| self.links[link].to as usize).filter(is_outside).peekable();
            let is_endless = beyond.peek().is_none() || beyond.any(|to| may_not_end[to]);
            members.iter().for_each(|&node| may_not_end[node as usize] = is_endless);
        }
        may_not_end.truncate(self.size());
        may_not_end
    }
}
