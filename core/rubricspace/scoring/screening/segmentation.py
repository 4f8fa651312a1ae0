"""Cut texts into the stretches where some evidence holds and those where it doesn't."""

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints


def segment(evidence: Floats, costs: Floats, owners: Ints) -> Bools:
    """Mark the stretches that gather most `evidence`, less the cost of opening and closing each (Viterbi).

    `evidence` and `costs` are (tokens, kinds); a cost is paid for a cut just before that token. A text's
    first token also prices its end. All texts advance together, one word position at a time.
    """
    total = len(owners)
    if not total:
        return np.zeros(evidence.shape, bool)
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    lengths = np.diff(firsts, append=total)
    longest = np.argsort(-lengths, kind="stable")
    running = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]  # texts that reach each position
    edges = np.concatenate([[0], np.cumsum(running)])
    ranks = np.empty_like(longest)
    ranks[longest] = np.arange(len(longest))
    slots = edges[np.arange(total) - np.repeat(firsts, lengths)] + np.repeat(ranks, lengths)
    order = np.empty_like(slots)
    order[slots] = np.arange(total)

    lead, limit = evidence.take(order, axis=0), costs.take(order, axis=0)  # lead: marked less unmarked
    floor, starts = -limit, edges.tolist()
    lead[: starts[1]] += floor[: starts[1]]
    for before, start, stop in zip(starts, starts[1:], starts[2:], strict=False):
        carried = np.minimum(lead[before : before + stop - start], limit[start:stop])
        lead[start:stop] += np.maximum(carried, floor[start:stop], out=carried)

    lead, after = lead.take(slots, axis=0), np.roll(costs, -1, axis=0)
    lasts = firsts + lengths - 1
    after[lasts] = costs[firsts]
    marked = lead > after
    settled = marked | (lead < -after)
    settled[lasts] = True
    for kind in range(evidence.shape[1]):  # an unsettled token goes with the next settled one
        at = np.flatnonzero(settled[:, kind])
        marked[:, kind] = np.repeat(marked[at, kind], np.diff(at, prepend=-1))
    return np.asarray(marked)
