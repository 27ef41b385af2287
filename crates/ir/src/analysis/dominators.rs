//! The dominator tree: a block dominates another if every path from the entry to that one passes it.
//!
//! This is Lengauer and Tarjan's method, in its simple form. The usual iterative one is quadratic
//! when a long chain of blocks all branch to one place, as a computed `COME FROM` makes them do.

use crate::{BlockId, Ir};
use cranelift_entity::SecondaryMap;

pub struct Dominators {
    immediate: SecondaryMap<BlockId, Option<BlockId>>,
    /// Each block's subtree, as a range of positions in a preorder of the tree. Empty if the block
    /// is unreachable.
    subtrees: SecondaryMap<BlockId, (usize, usize)>,
}

impl Dominators {
    pub fn new(ir: &Ir) -> Self {
        let search = Search::new(ir);
        let parents = search.immediate_dominators(ir);

        // A dominator has a lower number than the blocks that it dominates.
        let mut sizes = vec![1; parents.len()];
        for node in (1..parents.len()).rev() {
            sizes[parents[node]] += sizes[node];
        }
        let mut this = Self { immediate: SecondaryMap::new(), subtrees: SecondaryMap::new() };
        this.subtrees[Ir::ENTRY] = (0, sizes[0]);
        let mut next_child = vec![1; parents.len()];
        for (node, &parent) in parents.iter().enumerate().skip(1) {
            let start = next_child[parent];
            next_child[parent] += sizes[node];
            next_child[node] = start + 1;
            this.immediate[search.blocks[node]] = Some(search.blocks[parent]);
            this.subtrees[search.blocks[node]] = (start, start + sizes[node]);
        }
        this
    }

    /// The nearest other block that dominates this one.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.immediate[block]
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let (start, end) = self.subtrees[above];
        let (position, past) = self.subtrees[below];
        position < past && (start..end).contains(&position)
    }
}

/// A depth-first search. A node is a block's number in its preorder.
struct Search {
    blocks: Vec<BlockId>,
    nodes: SecondaryMap<BlockId, Option<usize>>,
    parents: Vec<usize>,
}

impl Search {
    fn new(ir: &Ir) -> Self {
        let mut search =
            Self { blocks: Vec::new(), nodes: SecondaryMap::new(), parents: Vec::new() };
        let mut pending = vec![(Ir::ENTRY, 0)];
        while let Some((block, parent)) = pending.pop() {
            if search.nodes[block].is_none() {
                let node = search.blocks.len();
                search.nodes[block] = Some(node);
                search.blocks.push(block);
                search.parents.push(parent);
                pending
                    .extend(ir.blocks[block].exit.targets().iter().map(|&target| (target, node)));
            }
        }
        search
    }

    fn immediate_dominators(&self, ir: &Ir) -> Vec<usize> {
        let count = self.blocks.len();
        let predecessors = ir.predecessors();
        let mut forest = Forest {
            semidominators: (0..count).collect(),
            ancestors: vec![None; count],
            best: (0..count).collect(),
        };
        let mut dominators = vec![0; count];
        let mut semidominated = vec![Vec::new(); count];
        for node in (1..count).rev() {
            for source in predecessors[self.blocks[node]].iter().filter_map(|&p| self.nodes[p]) {
                let best = forest.best_above(source);
                forest.semidominators[node] =
                    forest.semidominators[node].min(forest.semidominators[best]);
            }
            semidominated[forest.semidominators[node]].push(node);
            let parent = self.parents[node];
            forest.ancestors[node] = Some(parent);
            for waiting in semidominated[parent].drain(..) {
                let best = forest.best_above(waiting);
                let is_settled = forest.semidominators[best] == parent;
                dominators[waiting] = if is_settled { parent } else { best };
            }
        }
        // The rest have the same dominator as the node that was noted for them.
        for node in 1..count {
            if dominators[node] != forest.semidominators[node] {
                dominators[node] = dominators[dominators[node]];
            }
        }
        dominators
    }
}

/// The part of the search tree that has been handled, with its paths compressed.
struct Forest {
    semidominators: Vec<usize>,
    ancestors: Vec<Option<usize>>,
    /// The node with the lowest semidominator between each node and its ancestor.
    best: Vec<usize>,
}

impl Forest {
    /// The node with the lowest semidominator on the path from `node` up to below its root.
    fn best_above(&mut self, node: usize) -> usize {
        let mut path = Vec::new();
        let mut top = node;
        while let Some(ancestor) = self.ancestors[top]
            && self.ancestors[ancestor].is_some()
        {
            path.push(top);
            top = ancestor;
        }
        while let Some(below) = path.pop() {
            if self.semidominators[self.best[top]] < self.semidominators[self.best[below]] {
                self.best[below] = self.best[top];
            }
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.best[node]
    }
}
