//! What a routine has done so far, on the paths to one point.

use super::{Balance, Effect, Summary};
use crate::{Exit, Flow, NodeId, Point, Use, VariableSet};
use schrodie_check::{Program, VariableId};

/// A stash that is further than this from its first depth is taken to be filled or emptied by a loop.
const MAX_DEPTH: i8 = 7;
/// So many stashes are followed at one time. Any others count as disturbed.
const MAX_STASHES: usize = 64;

#[derive(Clone, PartialEq)]
pub(super) struct State {
    effect: Effect,
    /// In order, and only those that are not as they were at the entry.
    stashes: Vec<(VariableId, Stash)>,
}

/// What the routine's own statements have done to a stash.
#[derive(Clone, Copy, PartialEq)]
struct Stash {
    /// The least and the most entries that they have added. `None` if there is no bound.
    added: Option<(i8, i8)>,
    /// For each entry that they have added, from the oldest in bit 0: whether it may hold a changed
    /// value, and whether it may hold the value that the variable had at the entry.
    changed: u8,
    kept: u8,
}

impl Stash {
    const UNTOUCHED: Self = Self { added: Some((0, 0)), changed: 0, kept: 0 };

    /// How many of the routine's entries it has, if every path agrees.
    fn depth(self) -> Option<u8> {
        self.added
            .filter(|(least, most)| least == most)
            .and_then(|(depth, _)| depth.try_into().ok())
    }

    fn moved(self, by: i8) -> Self {
        let added = self.added.map(|(least, most)| (least + by, most + by));
        let is_bounded = |&(least, most): &(i8, i8)| -MAX_DEPTH <= least && most <= MAX_DEPTH;
        Self { added: added.filter(is_bounded), ..self }
    }

    fn join(self, other: Self) -> Self {
        let added = self.added.zip(other.added).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1)));
        Self { added, changed: self.changed | other.changed, kept: self.kept | other.kept }
    }
}

impl State {
    pub fn at_entry() -> Self {
        Self {
            effect: Effect { keeps: !VariableSet::default(), ..Effect::default() },
            stashes: Vec::new(),
        }
    }

    /// Whether it has changed.
    pub fn join(&mut self, other: &Self) -> bool {
        let old = self.clone();
        self.effect = self.effect.join(other.effect);
        for &(variable, _) in old.stashes.iter().chain(&other.stashes) {
            self.set_stash(variable, old.stash(variable).join(other.stash(variable)));
        }
        *self != old
    }

    fn stash(&self, variable: VariableId) -> Stash {
        let found = self.stashes.binary_search_by_key(&variable, |&(other, _)| other);
        found.map_or(Stash::UNTOUCHED, |at| self.stashes[at].1)
    }

    fn set_stash(&mut self, variable: VariableId, stash: Stash) {
        self.stashes.retain(|&(other, _)| other != variable);
        if stash != Stash::UNTOUCHED {
            let at = self.stashes.partition_point(|&(other, _)| other < variable);
            self.stashes.insert(at, (variable, stash));
        }
    }

    /// Does what a node does before it chooses an edge.
    pub fn apply(&mut self, flow: &Flow, program: &Program, node: NodeId, summary: &mut Summary) {
        let node = &flow.nodes[node];
        match node.point {
            Point::Run(id) => flow.uses(program, id, &mut |variable, how| {
                self.apply_use(flow, variable, how, summary);
            }),
            Point::Finish(id) => {
                for site in program.dynamic_come_froms_of(id) {
                    flow.uses(program, site, &mut |variable, _| {
                        self.apply_use(flow, variable, Use::Read, summary);
                    });
                }
            }
            Point::Call(_, callee) => {
                summary.reads |= flow.routines[callee].summary.reads & self.effect.keeps;
            }
            _ => {}
        }
    }

    fn apply_use(&mut self, flow: &Flow, variable: VariableId, how: Use, summary: &mut Summary) {
        let aliases = flow.variables.aliases(variable);
        let own = flow.variables.set_of([variable]);
        let is_exact = flow.variables.is_exact(variable);
        match how {
            Use::Read => summary.reads |= aliases & self.effect.keeps,
            Use::Write if is_exact => self.assign(own, true, false),
            Use::Write | Use::Update => {
                // A store through an overloaded scalar reads the subscripts of its meaning.
                if aliases != own {
                    summary.reads |= aliases & self.effect.keeps;
                }
                self.effect.changes |= aliases;
            }
            Use::Stash | Use::Retrieve if !self.has_room_for(variable) => {
                summary.reads |= own & self.effect.keeps;
                self.effect.disturbs |= own;
                if how == Use::Retrieve {
                    self.effect.changes |= own;
                }
            }
            Use::Stash => {
                let mut stash = self.stash(variable);
                match stash.depth() {
                    Some(depth) => {
                        stash.changed |= u8::from(!(self.effect.changes & own).is_empty()) << depth;
                        stash.kept |= u8::from(!(self.effect.keeps & own).is_empty()) << depth;
                    }
                    None => summary.reads |= own & self.effect.keeps,
                }
                self.set_stash(variable, stash.moved(1));
            }
            Use::Retrieve => {
                let mut stash = self.stash(variable);
                let (is_changed, is_kept) =
                    match stash.depth().and_then(|depth| depth.checked_sub(1)) {
                        Some(top) => {
                            let found = (stash.changed >> top & 1 == 1, stash.kept >> top & 1 == 1);
                            stash.changed &= !(1 << top);
                            stash.kept &= !(1 << top);
                            found
                        }
                        None => {
                            // It is no longer known which entry holds what.
                            stash.changed = u8::MAX;
                            (true, stash.kept != 0)
                        }
                    };
                if stash.added.is_none_or(|(least, _)| least < 1) {
                    summary.takes_from |= own;
                    self.effect.disturbs |= own;
                }
                self.set_stash(variable, stash.moved(-1));
                if is_exact {
                    self.assign(own, is_changed, is_kept);
                } else if is_changed {
                    self.effect.changes |= own;
                }
            }
        }
    }

    fn has_room_for(&self, variable: VariableId) -> bool {
        self.stashes.len() < MAX_STASHES || self.stash(variable) != Stash::UNTOUCHED
    }

    fn assign(&mut self, variable: VariableSet, is_changed: bool, is_kept: bool) {
        let with = |set: VariableSet, is_in| if is_in { set | variable } else { set & !variable };
        self.effect.changes = with(self.effect.changes, is_changed);
        self.effect.keeps = with(self.effect.keeps, is_kept);
    }

    pub fn call(&mut self, flow: &Flow, callee: Effect, summary: &mut Summary) {
        let own = self.effect;
        self.effect = Effect {
            // What the callee always sets is in its own changes.
            changes: own.changes | callee.changes,
            keeps: own.keeps & callee.keeps,
            disturbs: own.disturbs | callee.disturbs,
        };
        for (variable, stash) in &mut self.stashes {
            if flow.variables.contains(callee.disturbs, *variable) {
                // The callee may have taken any of the entries, or put others on top.
                if stash.kept != 0 {
                    summary.reads |= flow.variables.set_of([*variable]);
                }
                stash.changed |= stash.depth().map_or(u8::MAX, |depth| (1 << depth) - 1);
            }
        }
    }

    /// Notes what is left on the stashes, and gives the whole effect.
    pub fn leave(&self, flow: &Flow, from: NodeId, exit: Exit, summary: &mut Summary) -> Effect {
        let mut effect = self.effect;
        for &(variable, Stash { added, kept, .. }) in &self.stashes {
            if added != Stash::UNTOUCHED.added {
                let own = flow.variables.set_of([variable]);
                effect.disturbs |= own;
                if kept != 0 {
                    summary.reads |= own;
                }
                summary.balances.push(Balance { from, exit, variable, added });
            }
        }
        effect
    }
}
