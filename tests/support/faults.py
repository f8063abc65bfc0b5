"""Commands as real processes that stop, die or stall at a chosen statement, and a connection that breaks."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from urllib.parse import urlsplit

import neo4j
import numpy as np
import pandas as pd
import psutil

from support.local import wait_for
from support.quick_java import quicken
from tiefinder.cli import main
from tiefinder.cypher import statement
from tiefinder.graph.publish.publish import publish
from tiefinder.graph.publish.withdrawal import withdrawn_leads
from tiefinder.graph.results.runs import current_runs, leads_of_run, new_run, stored_runs
from tiefinder.jobs.leads.leads import find_leads

SHORT_LEASE = {"graph.client.lock.LEASE_SECONDS": 1, "graph.client.lock.RENEW_SECONDS": 0.1}

# Forked from a process that has already imported these, a command starts at once.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    [f"tiefinder.{name}" for name in ("cli", "jobs.workspace", "jobs.score.job", "jobs.ingest.command")]
    + ["pytest"]
)


class Command:
    """`after` names a Cypher file, or several in the order in which they must run. Once the last has been
    answered, and before its transaction commits, the process sends itself the signal `then`, or calls it.
    `constants` changes module constants, by their dotted names below `tiefinder`.
    """

    def __init__(self, log, arguments, after=(), then=signal.SIGKILL, constants=None):
        self._log = log
        log.touch()
        points = [after] if isinstance(after, str) else list(after)
        work = (log, list(map(str, arguments)), dict(os.environ), points, then, constants or {})
        self._process = _processes.Process(target=_main, args=work)
        self._process.start()
        self.pid = self._process.pid

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    def wait(self, seconds):
        """Its exit code, or None if it is still running."""
        self._process.join(seconds)
        return self._process.exitcode

    def ends(self, code=0):
        assert self.wait(120) == code, self.output
        assert "Traceback" not in self.output, self.output
        return self.output

    def dies(self):
        return self.ends(-signal.SIGKILL)

    def says(self, text):
        wait_for(lambda: not self._process.is_alive() or text in self.output)
        assert text in self.output
        return self

    def pauses(self):
        wait_for(lambda: not self._process.is_alive() or self._is_paused())
        assert self._process.is_alive(), self.output
        return self

    def send(self, number=signal.SIGCONT):
        if self._process.is_alive():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)
        return self

    def _is_paused(self):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self.pid).status() == psutil.STATUS_STOPPED


def _main(log, arguments, environment, points, then, constants):
    sys.stdout = sys.stderr = log.open("a", buffering=1, encoding="utf-8")
    os.environ.clear()
    os.environ.update(environment)
    if "PYTEST_CURRENT_TEST" in environment:  # and not a benchmark
        quicken()
    for name, value in constants.items():
        module, _, constant = f"tiefinder.{name}".rpartition(".")
        getattr(import_module(module), constant)
        setattr(import_module(module), constant, value)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _act_after(points, then if callable(then) else lambda: signal.raise_signal(then))
    sys.argv = ["tiefinder", *arguments]
    main()


def _act_after(points, act):
    run = neo4j.ManagedTransaction.run

    def watched(transaction, query, parameters=None):
        result = run(transaction, query, parameters)
        if not (points and _is_from(points[0], query)):
            return result
        records = list(result)
        del points[0]
        if not points:
            act()
        return records

    neo4j.ManagedTransaction.run = watched


def _is_from(name, query):
    pieces = [piece.rpartition(">>")[2] for piece in statement(name).split(";")[0].split("<<")]
    return all(piece in query for piece in pieces)


def compute_without_letting_go():
    """One call that keeps the interpreter to itself for some seconds, as a large sort does."""
    began = time.process_time()
    sum(range(1_000_000))
    sum(range(int(2_500_000 / (time.process_time() - began))))


class Proxy:
    """Stands on loopback in front of a test's own server, and breaks one connection."""

    def __init__(self, uri):
        self._server = (urlsplit(uri).hostname, urlsplit(uri).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets = [self._listener]
        self.awaited, self._deliver, self._dropping = [], False, set()
        threading.Thread(target=self._accept, daemon=True).start()

    def drop_at(self, *messages, deliver):
        """Hang up on the client once one connection has sent these in turn, without telling the server.

        With `deliver`, the server gets the last one, and only its answer is lost.
        """
        self.awaited, self._deliver = list(messages), deliver

    def hang_up(self):
        """Drop the connection now, without waiting for the answer to what was delivered."""
        for client in self._dropping:
            _hang_up(client)

    def close(self):
        for each in self._sockets:
            _hang_up(each)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection(self._server)
                self._sockets += [client, server]
                for carry in (self._carry_requests, self._carry_answers):
                    threading.Thread(target=carry, args=(client, server), daemon=True).start()

    def _carry_requests(self, client, server):
        seen = 0
        with suppress(OSError):
            while data := client.recv(1 << 20):
                seen += any(message in data for message in self.awaited[seen : seen + 1])
                if seen and seen == len(self.awaited):
                    self.awaited = []
                    self._dropping.add(client)
                    return server.sendall(data) if self._deliver else _hang_up(client)
                server.sendall(data)
        _hang_up(server)

    def _carry_answers(self, client, server):
        with suppress(OSError):
            while (data := server.recv(1 << 20)) and client not in self._dropping:
                client.sendall(data)
        _hang_up(client)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def whole_run(workspace, explained=True):
    """The id of the run whose leads are in the graph, having checked that they explain and that all are
    there, but for those that a load or an erasure has withdrawn.
    """
    read = workspace.store.read
    record = current_runs(stored_runs(read))["any"]
    leads = find_leads(workspace.context(), rejected=True).sort_values("rank")
    kept = leads_of_run(read, record.id)
    assert (
        set(leads["run"]) <= {record.id} and len(leads) + (withdrawn_leads(read, "any") or 0) == record.leads
    )
    columns = ["a_key", "b_key", "kind", "score", "rank"]
    assert (
        leads[columns].to_numpy().tolist()
        == kept[kept["rank"].isin(leads["rank"])][columns].to_numpy().tolist()
    )
    for best in leads.head(1 if explained else 0).itertuples():
        assert abs(workspace.explain(best.a_id, best.b_id).score - best.score) < 1e-6
    return record.id


def publish_made_up(workspace, count, seed, why="A made-up lead."):
    """Publish random pairs, all with one score that the seed decides, without the cost of a model."""
    nodes, keys = map(
        np.array, workspace.store.read("MATCH (p:Person) RETURN collect(id(p)), collect(p._key)")[0]
    )
    a, b = np.random.default_rng(seed).permutation(np.transpose(np.triu_indices(len(nodes), 1)))[:count].T
    ends = {
        "start": nodes[a],
        "end": nodes[b],
        "a_key": keys[a],
        "b_key": keys[b],
        "a_name": "",
        "b_name": "",
    }
    leads = pd.DataFrame(ends).assign(
        kind="KNOWS",
        score=1 / seed if seed else 0.0,
        rank=np.arange(count) + 1,
        why=why,
        same_person=False,
        guess=None,
        guess_key=None,
    )
    context, record = workspace.context(), new_run("any", "0")
    record.outcome = "published"
    with context.locked("a test") as lock:
        publish(lock, context.layout, record, leads)
