//! Marks the nodes that can be reached with no guess.

use super::Graph;
use crate::{Edge, Point, RoutineId, When};

/// Also marks as a guess each return from a call whose exit only a guess reaches.
pub(super) fn mark(graph: &mut Graph, roots: &[RoutineId]) {
    let mut pending: Vec<_> = roots.iter().map(|&root| graph.routines[root].start).collect();
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut graph.nodes[id].is_likely, true) {
            continue;
        }
        let node = &graph.nodes[id];
        let taken = node.edges.iter().filter(|edge| is_likely(graph, node.point, edge));
        pending.extend(taken.map(|edge| edge.to));
        match node.point {
            Point::Call(_, callee) => pending.push(graph.routines[callee].start),
            // The calls that were reached before this exit was have waited for it.
            Point::Leave(exit) => {
                let callers =
                    graph.routines[node.routine].callers.iter().map(|&id| &graph.nodes[id]);
                for edge in callers.filter(|call| call.is_likely).flat_map(|call| &call.edges) {
                    if !edge.is_guess && matches!(edge.when, When::Left(left, _) if left == exit) {
                        pending.push(edge.to);
                    }
                }
            }
            _ => {}
        }
    }
    for id in graph.nodes.keys() {
        for position in 0..graph.nodes[id].edges.len() {
            let node = &graph.nodes[id];
            let is_guess = !is_likely(graph, node.point, &node.edges[position]);
            graph.nodes[id].edges[position].is_guess = is_guess;
        }
    }
}

fn is_likely(graph: &Graph, from: Point, edge: &Edge) -> bool {
    let (Point::Call(_, callee), When::Left(left, _)) = (from, edge.when) else {
        return !edge.is_guess;
    };
    let mut exits = graph.routines[callee].exits.iter();
    !edge.is_guess && exits.any(|&(exit, node)| exit == left && graph.nodes[node].is_likely)
}
