//! Arranges a function's blocks as `if`s and loops.
//!
//! Assumes blocks in reverse postorder. Guarantees the same paths, with a `goto` for any edge that
//! nothing else can express. As in Ramsey's "Beyond Relooper", a block with one way in is written
//! where that is, and one with several follows the code of its dominator. But a block that is outside
//! its dominator's loop follows the whole loop, so that `break` reaches it.

use crate::code::{End, Function, Statement};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use schrodie_check::StatementId;
use schrodie_ir::analysis::{Dominators, LoopId, Loops};
use schrodie_ir::{BlockId, Ir};

/// Code that would be nested deeper goes to the end of the function. An `else if` counts for
/// little, since it is not indented.
const MAX_DEPTH: u32 = 300;
const DEPTH_OF_BRACES: u32 = 10;
/// A block with so few statements is copied, where that saves a `goto`.
const MAX_COPIED: usize = 3;

pub enum Item {
    Do(Statement),
    /// Statements of the source that have no code, but may be comments.
    Note(Vec<StatementId>),
    If(Statement, Vec<Item>, Vec<Item>),
    Loop(Vec<Item>),
    Break,
    Continue,
    Return(Statement),
    /// The statement before has ended the program.
    Stopped,
    Goto(BlockId),
    Label(BlockId),
}

/// Where control goes from a piece of code without a `goto`.
#[derive(Clone, Copy, Default)]
struct Context {
    next: Option<BlockId>,
    on_break: Option<BlockId>,
    on_continue: Option<BlockId>,
    depth: u32,
}

struct Structurer<'a> {
    function: &'a Function,
    loops: Loops,
    /// The blocks that are written at their only way in.
    inline: EntitySet<BlockId>,
    after_block: SecondaryMap<BlockId, Vec<BlockId>>,
    /// The blocks just outside each loop that it dominates.
    exits: FxHashMap<LoopId, Vec<BlockId>>,
    /// For what a block dominates: how many statements that is, and whether control can leave it.
    sizes: SecondaryMap<BlockId, usize>,
    open: EntitySet<BlockId>,
    deferred: Vec<BlockId>,
    labelled: EntitySet<BlockId>,
}

pub fn structure(function: &Function) -> Vec<Item> {
    let mut structurer = Structurer::new(function);
    let mut items = structurer.sequence(Ir::ENTRY, Context::default(), false);
    while let Some(block) = structurer.deferred.pop() {
        items.extend(structurer.sequence(block, Context::default(), false));
    }
    structurer.drop_unused_labels(&mut items);
    items
}

fn ends_abruptly(items: &[Item]) -> bool {
    match items.last() {
        Some(Item::Break | Item::Continue | Item::Return(_) | Item::Stopped | Item::Goto(_)) => {
            true
        }
        Some(Item::If(_, yes, no)) => ends_abruptly(no) && ends_abruptly(yes),
        Some(Item::Loop(body)) => !has(body, |item| matches!(item, Item::Break)),
        _ => false,
    }
}

/// Whether there is such an item, outside any inner loop.
pub fn has(items: &[Item], test: fn(&Item) -> bool) -> bool {
    items.iter().any(|item| match item {
        Item::If(_, yes, no) => has(yes, test) || has(no, test),
        _ => test(item),
    })
}

fn is_empty(items: &[Item]) -> bool {
    items.iter().all(|item| matches!(item, Item::Note(_)))
}

impl<'a> Structurer<'a> {
    fn new(function: &'a Function) -> Self {
        let skeleton = function.skeleton();
        let dominators = Dominators::new(&skeleton);
        let mut this = Self {
            function,
            loops: Loops::new(&skeleton),
            inline: EntitySet::new(),
            after_block: SecondaryMap::new(),
            exits: FxHashMap::default(),
            sizes: SecondaryMap::new(),
            open: EntitySet::new(),
            deferred: Vec::new(),
            labelled: EntitySet::new(),
        };
        this.place_blocks(&skeleton, &dominators);
        this.measure_subtrees(&dominators);
        this
    }

    fn place_blocks(&mut self, skeleton: &Ir, dominators: &Dominators) {
        let predecessors = skeleton.predecessors();
        let mut seen = EntitySet::new();
        for &block in self.loops.order() {
            let earlier =
                Vec::from_iter(predecessors[block].iter().filter(|&&it| seen.contains(it)));
            seen.insert(block);
            let parent = match earlier[..] {
                [&only] => Some(only),
                _ => dominators.immediate(block),
            };
            let Some(parent) = parent else { continue };
            let around =
                std::iter::successors(self.loops.innermost(parent), |&it| self.loops.parent(it));
            let left = around.take_while(|&it| !self.loops.contains(it, block)).last();
            let left = left.filter(|_| !self.function.has_explicit_stack);
            if earlier.len() == 1 {
                self.inline.insert(block);
            }
            match left {
                Some(left) => self.exits.entry(left).or_default().push(block),
                None if earlier.len() > 1 => self.after_block[parent].push(block),
                None => {}
            }
        }
    }

    fn measure_subtrees(&mut self, dominators: &Dominators) {
        let mut depths: SecondaryMap<BlockId, usize> = SecondaryMap::new();
        for block in self.function.blocks.keys() {
            depths[block] = dominators.immediate(block).map_or(0, |above| depths[above] + 1);
        }
        // The depth of the deepest block that dominates all the targets of a subtree's edges.
        let mut reach = depths.clone();
        for (id, block) in self.function.blocks.iter().rev() {
            for &target in block.end.targets() {
                let is_sibling = !dominators.dominates(target, id);
                reach[id] = reach[id].min(depths[target] - usize::from(is_sibling));
            }
            self.sizes[id] += block.statements.len();
            if reach[id] < depths[id] {
                self.open.insert(id);
            }
            if let Some(above) = dominators.immediate(id) {
                self.sizes[above] += self.sizes[id];
                reach[above] = reach[above].min(reach[id]);
            }
        }
    }

    /// The code of a block and of all that is placed under it.
    fn sequence(&mut self, first: BlockId, outer: Context, mut is_loop_body: bool) -> Vec<Item> {
        let mut items = Vec::new();
        let mut pending = vec![first];
        let mut written_here = None;
        while let Some(id) = pending.pop() {
            let is_header =
                self.loops.is_header(id) && !is_loop_body && !self.function.has_explicit_stack;
            if !std::mem::take(&mut is_loop_body) {
                // Each way into it has had a copy.
                if ends_abruptly(&items)
                    && self.is_last_words(id)
                    && written_here != Some(id)
                    && !self.labelled.contains(id)
                {
                    continue;
                }
                items.push(Item::Label(id));
            }
            let own = if is_header {
                self.after_loop(id, pending.last().copied().or(outer.next))
            } else {
                self.after_block[id].clone()
            };
            pending.extend(own.into_iter().rev());
            let context = Context { next: pending.last().copied().or(outer.next), ..outer };
            if is_header {
                let depth = outer.depth + DEPTH_OF_BRACES;
                let inner = Context {
                    next: Some(id),
                    on_break: context.next,
                    on_continue: Some(id),
                    depth,
                };
                items.push(Item::Loop(self.sequence(id, inner, true)));
                continue;
            }
            let onward = match self.write_block(id, &mut items) {
                End::Goto(target) => Some(target),
                End::Branch(targets) => self.branch(id, targets, context, &mut items),
                End::Stop | End::Return => None,
            };
            match onward {
                Some(target) if self.inline.remove(target) => {
                    pending.push(target);
                    written_here = Some(target);
                }
                Some(target) => items.extend(self.jump(target, context)),
                None => {}
            }
        }
        items
    }

    /// All of a block but its jump or its branch.
    fn write_block(&self, id: BlockId, items: &mut Vec<Item>) -> End {
        let block = &self.function.blocks[id];
        items.extend(block.body().iter().cloned().map(Item::Do));
        match block.end {
            End::Stop => items.push(Item::Stopped),
            End::Return => items.push(Item::Return(block.operand().clone())),
            End::Goto(_) => items.push(Item::Note(block.operand().origins.clone())),
            End::Branch(_) => {}
        }
        block.end
    }

    /// The blocks to write after a loop. Any other of its exits is written inside it.
    fn after_loop(&mut self, header: BlockId, next: Option<BlockId>) -> Vec<BlockId> {
        let id = self.loops.innermost(header).expect("a header is in its loop");
        let exits = self.exits.remove(&id).unwrap_or_default();
        let (single, shared): (Vec<_>, Vec<_>) =
            exits.iter().partition(|&&it| self.inline.contains(it));
        let targets = |block: BlockId| self.function.blocks[block].end.targets();
        let mut all_targets = self.loops.blocks(id).iter().flat_map(|&block| targets(block));
        let open = Vec::from_iter(single.iter().copied().filter(|&it| self.open.contains(it)));
        // `break` can reach only one place, and here it is needed for another.
        if !shared.is_empty() || open.len() > 1 || all_targets.any(|&it| Some(it) == next) {
            return shared;
        }
        let merit = |&exit: &BlockId| {
            (self.sizes[exit].max(MAX_COPIED + 1), targets(header).contains(&exit))
        };
        let best = open.first().copied().or(single.into_iter().max_by_key(merit));
        if let Some(best) = best {
            self.inline.remove(best);
        }
        Vec::from_iter(best)
    }

    /// Writes an `if`, and gives the target whose code is to follow it, if one side has no need of braces.
    fn branch(
        &mut self,
        id: BlockId,
        targets: [BlockId; 2],
        context: Context,
        items: &mut Vec<Item>,
    ) -> Option<BlockId> {
        let condition = self.function.blocks[id].operand();
        let leading_to = |side: usize| match side {
            0 => condition.clone(),
            _ => Statement { value: condition.value.negated(), ..condition.clone() },
        };
        let size =
            |target: BlockId| if self.inline.contains(target) { self.sizes[target] } else { 0 };
        let falls = |target: BlockId| Some(target) == context.next;
        let small = usize::from(
            (size(targets[1]), falls(targets[1])) < (size(targets[0]), falls(targets[0])),
        );
        let large = 1 - small;

        let small_side = self.side(targets[small], context, DEPTH_OF_BRACES);
        if ends_abruptly(&small_side) {
            items.push(Item::If(leading_to(small), small_side, Vec::new()));
            return Some(targets[large]);
        }
        let block = &self.function.blocks[targets[large]];
        let is_chain = block.body().is_empty()
            && !is_empty(&small_side)
            && self.after_block[targets[large]].is_empty();
        let large_side =
            self.side(targets[large], context, if is_chain { 1 } else { DEPTH_OF_BRACES });
        let start =
            |side: usize| self.function.blocks[targets[side]].statements[0].origins.iter().min();
        if is_empty(&small_side) || ends_abruptly(&large_side) {
            items.push(Item::If(leading_to(large), large_side, Vec::new()));
            items.extend(small_side);
        } else if is_chain || start(small) <= start(large) {
            items.push(Item::If(leading_to(small), small_side, large_side));
        } else {
            items.push(Item::If(leading_to(large), large_side, small_side));
        }
        None
    }

    fn side(&mut self, target: BlockId, context: Context, depth: u32) -> Vec<Item> {
        let context = Context { depth: context.depth + depth, ..context };
        if !self.inline.remove(target) {
            return self.jump(target, context);
        }
        if context.depth > MAX_DEPTH {
            self.deferred.push(target);
            self.labelled.insert(target);
            return vec![Item::Goto(target)];
        }
        self.sequence(target, context, false)
    }

    /// Whether it is a short block that returns or stops.
    fn is_last_words(&self, id: BlockId) -> bool {
        let block = &self.function.blocks[id];
        block.end.targets().is_empty() && block.body().len() <= MAX_COPIED
    }

    /// To a block that is written elsewhere.
    fn jump(&mut self, target: BlockId, context: Context) -> Vec<Item> {
        let block = &self.function.blocks[target];
        let onward = match block.end {
            End::Goto(onward)
                if block.body().len() <= MAX_COPIED && !self.loops.is_header(target) =>
            {
                self.plain_jump(onward, context)
            }
            _ => self.is_last_words(target).then(Vec::new),
        };
        match (self.plain_jump(target, context), onward) {
            (Some(items), _) => items,
            (None, Some(onward)) => {
                let mut items = Vec::new();
                self.write_block(target, &mut items);
                items.extend(onward);
                items
            }
            (None, None) => {
                self.labelled.insert(target);
                vec![Item::Goto(target)]
            }
        }
    }

    fn plain_jump(&self, target: BlockId, context: Context) -> Option<Vec<Item>> {
        match Some(target) {
            target if target == context.next => Some(Vec::new()),
            target if target == context.on_continue => Some(vec![Item::Continue]),
            target if target == context.on_break => Some(vec![Item::Break]),
            _ => None,
        }
    }

    fn drop_unused_labels(&self, items: &mut Vec<Item>) {
        items.retain(|item| !matches!(item, Item::Label(block) if !self.labelled.contains(*block)));
        for item in items {
            match item {
                Item::If(_, yes, no) => {
                    self.drop_unused_labels(yes);
                    self.drop_unused_labels(no);
                }
                Item::Loop(body) => self.drop_unused_labels(body),
                _ => {}
            }
        }
    }
}
