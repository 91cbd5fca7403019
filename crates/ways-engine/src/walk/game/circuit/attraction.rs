//! From which members play can be brought to some goal, whatever the odds: an attractor.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Circuit;

/// When a member is drawn in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Always,
    Never,
    /// When one of its links is good, or all are.
    Any,
    All,
    /// When the link that its player takes is.
    Chosen,
    /// The same, but if nothing else helps, he takes his first link that is good.
    Steered,
}

/// What a link is to the search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ignored,
    Good,
    /// It is good once it leads to a member that has been drawn in. One to an exit never is.
    Open,
}

impl Circuit<'_> {
    /// For each member, whether it is drawn in.
    pub(super) fn attract(
        &mut self,
        rule: impl Fn(&Self, usize) -> Rule,
        role: impl Fn(&Self, usize) -> Role,
    ) -> Vec<bool> {
        let rules: Vec<Rule> = (0..self.size()).map(|node| rule(self, node)).collect();
        let roles: Vec<Role> = (0..self.links.len()).map(|link| role(self, link)).collect();
        let counted = |node: usize| self.links_of(node).filter(|&link| roles[link] != Role::Ignored).count();
        let mut lacking: Vec<usize> = (0..self.size()).map(counted).collect();
        // A player in a loop is steered before one whose choice only leads there.
        let mut ranks = vec![0; self.size()];
        if rules.contains(&Rule::Steered) {
            for (rank, members) in self.played_components().iter().enumerate() {
                members.iter().for_each(|&node| ranks[node as usize] = rank);
            }
        }

        let (mut is_in, mut is_good) = (vec![false; self.size()], vec![false; self.links.len()]);
        let mut good: Vec<usize> = (0..self.links.len()).filter(|&link| roles[link] == Role::Good).collect();
        let is_given =
            |&node: &usize| rules[node] == Rule::Always || rules[node] == Rule::All && lacking[node] == 0;
        let (mut drawn, mut steerable) =
            (Vec::from_iter((0..self.size()).filter(is_given)), BinaryHeap::new());
        loop {
            if let Some(node) = drawn.pop() {
                if !std::mem::replace(&mut is_in[node], true) {
                    let inward = self.inward[node].iter().map(|&link| link as usize);
                    good.extend(inward.filter(|&link| roles[link] == Role::Open));
                }
            } else if let Some(link) = good.pop() {
                let node = self.links[link].from as usize;
                (is_good[link], lacking[node]) = (true, lacking[node] - 1);
                match rules[node] {
                    Rule::Any => drawn.push(node),
                    Rule::All if lacking[node] == 0 => drawn.push(node),
                    Rule::Chosen | Rule::Steered if self.choices[node] == link => drawn.push(node),
                    Rule::Steered => steerable.push(Reverse((ranks[node], self.members[node], node))),
                    _ => {}
                }
            } else if let Some(Reverse((.., node))) = steerable.pop() {
                if let Some(link) = self.links_of(node).find(|&link| is_good[link] && !is_in[node]) {
                    self.choices[node] = link;
                    drawn.push(node);
                }
            } else {
                return is_in;
            }
        }
    }

    pub(super) fn is_exit(&self, link: usize) -> bool {
        self.links[link].to as usize >= self.size()
    }

    /// Whether the players together can keep play among the members for ever, on links that are `allowed`.
    pub(super) fn can_stay(&mut self, allowed: impl Fn(usize) -> bool) -> bool {
        let rule = |it: &Self, node| if it.side(node).is_some() { Rule::All } else { Rule::Any };
        let role = |it: &Self, link| if it.is_exit(link) || !allowed(link) { Role::Good } else { Role::Open };
        self.attract(rule, role).contains(&false)
    }
}
