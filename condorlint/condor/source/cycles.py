"""Loops in a directed graph, in linear time and without recursion."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence

Graph = Mapping[str, Sequence[str]]


def cycles_in(graph: Graph) -> tuple[tuple[str, ...], ...]:
    """For each strongly connected group, the shortest loop through its alphabetically first node."""
    loops = (_shortest_loop(graph, group) for group in _groups(graph))
    return tuple(sorted(loop for loop in loops if loop))


def _groups(graph: Graph) -> Iterator[set[str]]:
    """The strongly connected groups, by Tarjan's algorithm."""
    order: dict[str, int] = {}
    lowest: dict[str, int] = {}  # only for nodes that have no group yet
    waiting: list[str] = []
    path: list[tuple[str, Iterator[str]]] = []

    def enter(node: str) -> None:
        order[node] = lowest[node] = len(order)
        waiting.append(node)
        path.append((node, iter(graph[node])))

    for root in graph:
        if root not in order:
            enter(root)
        while path:
            node, targets = path[-1]
            target = next(targets, None)
            if target is None:
                path.pop()
                if lowest[node] < order[node]:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
                    continue
                group: set[str] = set()
                while node not in group:
                    del lowest[waiting[-1]]
                    group.add(waiting.pop())
                yield group
            elif target in lowest:
                lowest[node] = min(lowest[node], order[target])
            elif target in graph and target not in order:
                enter(target)


def _shortest_loop(graph: Graph, group: set[str]) -> tuple[str, ...]:
    start = min(group)
    came_from: dict[str, str] = {}
    queue = deque([start])
    while queue:
        node = queue.popleft()
        for target in graph[node]:
            if target == start:
                loop = [node]
                while loop[-1] != start:
                    loop.append(came_from[loop[-1]])
                return tuple(reversed(loop))
            if target in group and target not in came_from:
                came_from[target] = node
                queue.append(target)
    return ()
