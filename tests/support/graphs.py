"""Small invented networks, and ways to look at what is stored."""

import random


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def table(folder, name, rows, header="source,target"):
    return write(folder, name, "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


def circles(count=6, size=10, density=0.7, seed=0):
    """Ties within circles of friends, and a few between them."""
    chance = random.Random(seed)
    people = [f"p{number:03}" for number in range(count * size)]
    return [
        (a, b)
        for i, a in enumerate(people)
        for j, b in enumerate(people[:i])
        if chance.random() < (density if i // size == j // size else 0.01)
    ]


def settings(workspace, text):
    write(workspace.home.folder, "tiefinder.toml", text)


def one(workspace, query, **parameters):
    return workspace.query(query, parameters).iloc[0, 0]


def pairs(workspace, type_):
    rows = workspace.query(f"MATCH (a)-[:{type_}]->(b) RETURN a.id, b.id")
    return sorted(tuple(sorted(pair)) for pair in rows.itertuples(index=False))


def contents(workspace):
    """Every entity and relationship with all its properties, in a form that can be compared."""
    nodes = workspace.query("MATCH (n:TiefinderEntity) RETURN labels(n), properties(n)")
    links = workspace.query("MATCH (a)-[r]->(b) RETURN a._key, type(r), b._key, properties(r)")
    return (
        sorted(
            repr((sorted(labels), sorted(each.items()))) for labels, each in nodes.itertuples(index=False)
        ),
        sorted(repr((*ends, sorted(each.items()))) for *ends, each in links.itertuples(index=False)),
    )
