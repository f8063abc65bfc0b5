"""Ends commands and their server at random moments, and checks after each that nothing was lost.

    python benchmarks/soak.py [--kills 100] [--seed 0]

The data is invented. It stops at the first broken promise, with a non-zero status.
"""

import argparse
import logging
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.faults import Command, whole_run
from support.graphs import circles, contents, table

from tiefinder import InputError, Workspace
from tiefinder.graph.local.processes import kill_leftovers

COMMANDS = {"score": 5, "ingest": 3, "remove": 1, "project": 1, "erase": 1.5}
FAULTS = {"kill -9": 14, "Ctrl-C": 3, "pause": 1, "kill -9 of Neo4j": 2}
PEOPLE = 600


class Soak:
    def __init__(self, workspace: Workspace, scratch: Path, seed: int) -> None:
        self.workspace, self.scratch, self.chance = workspace, scratch, random.Random(seed)
        self.seconds: dict[str, float] = {}
        self.informant, self.informants = "", 0
        workspace.ingest(table(scratch, "ties.csv", circles(count=PEOPLE // 10)))
        workspace.query("MATCH (p {id: 'p001'}) SET p.mine = 1 CREATE (p)-[:FILED]->(:Case)", write=True)
        workspace.review("confirm", "p001", "p599", note="An invented note")
        self.clean: dict[int | None, object] = {None: self.graph()}
        for version in range(3):
            workspace.ingest(self.clubs(version))
            self.clean[version] = self.graph()
        workspace.score()

    def clubs(self, version: int) -> Path:
        chance = random.Random(version)
        rows = [
            (f"p{chance.randrange(PEOPLE):03}", f"Club {row // 8}") for row in range(1200 + 200 * version)
        ]
        return table(self.scratch, "clubs.csv", rows, "person,organization")

    def graph(self) -> object:
        """All but the leads, once the derived ties are up to date."""
        self.workspace.project()
        nodes, links = contents(self.workspace)
        return nodes, [link for link in links if "'PREDICTED'" not in link]

    def round(self, name: str, fault: str) -> bool:
        """Whether the fault came while the command still ran. A run that it missed is timed."""
        version = self.chance.randrange(3)
        arguments = self.prepare(name, version)
        began, log = time.monotonic(), self.scratch / "command.log"
        log.unlink(missing_ok=True)
        command = Command(log, [*arguments, "--workspace", self.workspace.home.folder])
        hit = (
            command.wait(self.chance.uniform(0, self.seconds[name]) if name in self.seconds else 600) is None
        )
        if hit:
            self.strike(command, fault)
        code = command.wait(600)
        if not hit:
            self.seconds[name] = time.monotonic() - began
        assert code is not None and "Traceback" not in command.output, command.output
        self.check(name, version)
        return hit

    def prepare(self, name: str, version: int) -> list[object]:
        clubs = self.clubs(version)
        if name == "ingest":
            return ["loaders", "ingest", clubs]
        self.workspace.ingest(clubs)
        if name == "erase":
            return ["erase", self.add_informant(), "--yes"]
        return ["loaders", "remove", clubs] if name == "remove" else [name]

    def add_informant(self) -> str:
        self.informants += 1
        self.informant = f"Quillon Hiddenbrook of Safehouse {self.informants}"
        rows = [(self.informant, f"p{number:03}") for number in range(8)]
        self.workspace.ingest(table(self.scratch, "secret.csv", rows))
        self.workspace.score()
        self.workspace.review("confirm", self.informant, "p009")
        return self.informant

    def check_erased(self) -> None:
        workspace = self.workspace
        ties = workspace.query("MATCH ({id: $id})-[tie:KNOWS]-() RETURN tie.row", {"id": self.informant})
        assert (len(ties), len(workspace.verdicts())) in ((8, 2), (0, 1)), "half erased"
        if len(ties) or workspace.home.is_erasing:
            workspace.erase(self.informant, agree=True)
        for path in workspace.home.folder.rglob("*"):
            assert not path.is_file() or b"Hiddenbrook" not in path.read_bytes(), f"{path} names them"
        workspace.ingest(self.scratch / "secret.csv")
        assert workspace.query("MATCH (p {id: $id}) RETURN p", {"id": self.informant}).empty, "they came back"
        workspace.remove("secret.csv")

    def strike(self, command: Command, fault: str) -> None:
        if fault == "pause" and self.workspace.home.is_erasing:
            # It may hold the local server itself, which no lease takes from it.
            command.send(signal.SIGSTOP)
            time.sleep(12)
            command.send(signal.SIGCONT)
        elif fault == "pause":
            command.send(signal.SIGSTOP)
            with self.workspace.context().locked("a takeover"):
                command.send(signal.SIGCONT)
        elif fault == "kill -9 of Neo4j":
            # During an erasure that may be the server of the new copy, or none.
            kill_leftovers(self.workspace.home.folder / "neo4j")
        else:
            command.send(signal.SIGINT if fault == "Ctrl-C" else signal.SIGKILL)

    def check(self, name: str, version: int) -> None:
        workspace = self.workspace
        with workspace.context().locked("a check"):  # a commit that was under way has landed by now
            whole_run(workspace, explained=name != "erase")
        sources = workspace.sources()
        if not sources["complete"].all():
            self.check_refused()
        if name == "ingest":
            workspace.ingest(self.scratch / "clubs.csv")
        elif name == "erase":
            self.check_erased()
        elif name == "remove" and "clubs.csv" in set(sources["name"]):
            workspace.remove("clubs.csv")
        assert self.graph() == self.clean[None if name == "remove" else version], "not the clean graph"
        assert workspace.score()["run"][0] == whole_run(workspace)

    def check_refused(self) -> None:
        try:
            self.workspace.score()
        except InputError as error:
            assert "did not finish" in str(error)
        else:
            raise AssertionError("half a load was scored")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="how many, besides Ctrl-C and pauses")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.getLogger("neo4j").setLevel(logging.ERROR)  # it logs every retry
    survived: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch) / "workspace", local=True)
        try:
            soak = Soak(workspace, Path(scratch), options.seed)
            while sum(count for (_, fault), count in survived.items() if "kill" in fault) < options.kills:
                name, fault = (
                    soak.chance.choices([*each], [*each.values()])[0] for each in (COMMANDS, FAULTS)
                )
                print(f"{name}: {fault}", file=sys.stderr, flush=True)
                survived[name, fault] += soak.round(name, fault)
        finally:
            workspace.db_stop()
    print("| Command | Fault | Times survived |\n|---|---|---|")
    for (name, fault), count in sorted((+survived).items()):
        print(f"| {name} | {fault} | {count} |")


if __name__ == "__main__":
    main()
