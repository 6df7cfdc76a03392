//! Sharing the trees of a model among threads.

use rayon::prelude::*;

use crate::Member;

/// Handing a tree to another thread takes as long as reading about this many nodes.
const NODES_PER_TASK: usize = 1 << 13;

/// The fewest trees worth a task, given each one's number of nodes. Where there is only one
/// thread, that is all of them, so the pool is never entered.
pub fn trees_per_task(nodes: impl ExactSizeIterator<Item = usize>) -> usize {
    if rayon::current_num_threads() == 1 {
        return usize::MAX;
    }
    (NODES_PER_TASK * nodes.len()).div_ceil(nodes.sum::<usize>().max(1))
}

/// The members, for a pass over their nodes.
pub fn in_parallel(members: &[Member]) -> impl IndexedParallelIterator<Item = &Member> {
    let nodes = members.iter().map(|member| member.tree.nodes().len());
    members.par_iter().with_min_len(trees_per_task(nodes))
}
