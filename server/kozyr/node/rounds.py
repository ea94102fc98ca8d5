"""Commands are carried out in rounds: step them all, render them all, commit once, publish.

Each table has a queue of jobs, and a round takes the first of each. A job that must read the
database does so aside, holding only its own table, and then joins a later round.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterator, Sequence
from contextvars import Context, copy_context
from functools import partial
from typing import Any, TypeVar

import structlog
from msgspec import Struct, field

from kozyr.errors import KozyrError
from kozyr.node import metrics
from kozyr.node.live_table import LiveTable
from kozyr.node.log_cache import no_such_table
from kozyr.node.registry import TableRegistry
from kozyr.node.streams import Update
from kozyr.node.uptime import now
from kozyr.plugins.gateway import PluginCall
from kozyr.storage.interface import ConflictError, Statement, UnavailableError, Write
from kozyr.table import history, listing
from kozyr.table.actions import Rewind
from kozyr.table.commands import Command, Effect, Record
from kozyr.table.header import Header
from kozyr.table.log import Entry, Receipt
from kozyr.table.model import Table
from kozyr.table.step import Step, step
from kozyr.tasks import TaskSet

log = structlog.get_logger()

E = TypeVar("E", bound=Effect)

Source = Command | Callable[[Table], Command | Awaitable[Command | None] | None] | None
"""A command, or a function that makes one for the table as it stands when its turn comes."""

Done = Callable[[Update | Exception], None]

_MOST_ATTEMPTS = 100
_MOST_IN_A_ROUND = 256  # jobs; no socket is read while a round steps
_BETWEEN_STRETCHES = 0.003  # seconds


def _ignore(_: object) -> None:
    pass


class Job(Struct):
    live: LiveTable
    source: Source = None
    receipt: Receipt | None = None
    done: Done = _ignore
    charge: Callable[[int], None] = _ignore  # told how many entries a late retry replays
    work: Callable[[], Awaitable[object]] | None = None  # done aside, in place of a command
    is_new: bool = False
    context: Context = field(default_factory=copy_context)  # names the call in a fault's log line
    prepared: Command | None = None  # what an awaited `source` gave
    entries: Sequence[Entry] = ()  # its own, while the fork that it started repeats its moves
    kind: Hashable = None  # of the command that was stepped


class Rounds:
    def __init__(
        self, registry: TableRegistry, tasks: TaskSet, render: Callable[[Update], object]
    ) -> None:
        """`render` prepares an update for sending. If it raises, nothing is stored."""
        self._registry = registry
        self._store = registry.store
        self._tasks = tasks
        self._render = render
        self._performers: dict[type[Effect], Callable[[LiveTable, Any], object]] = {}
        self._waiting: list[Job] = []
        self._running = False
        self._stretches = asyncio.Lock()

    def on(self, effect: type[E], perform: Callable[[LiveTable, E], object]) -> None:
        self._performers[effect] = perform

    def submit(self, job: Job) -> None:
        """`done` gets the update once it is durable. A repeated receipt gets its first answer."""
        jobs = job.live.jobs
        jobs.append(job)
        if len(jobs) == 1:
            self._begin(job)

    async def run(
        self,
        live: LiveTable,
        source: Source,
        receipt: Receipt | None = None,
        charge: Callable[[int], None] = _ignore,
    ) -> Update:
        """`submit`, awaited. The job goes on even if its caller hangs up."""
        return await self._outcome_of(Job(live, source, receipt, charge=charge))

    async def create(self, header: Header, first: Source, receipt: Receipt | None = None) -> Update:
        """Raises `ConflictError` if the table's id or invite code is taken."""
        return await self._outcome_of(self.job_to_create(header, first, receipt))

    def job_to_create(self, header: Header, first: Source, receipt: Receipt | None = None) -> Job:
        registry = self._registry
        table = history.beginning(header, registry.catalogue)
        live = LiveTable(self._store, registry.uptime, table, (), registry.catalogue)
        return Job(live, first, receipt, is_new=True)

    async def together(self, jobs: Sequence[Job], guards: Sequence[Statement] = ()) -> list[Update]:
        """A round of their own for jobs that must land all or none, with SQL that must change rows.

        After a `ConflictError`, refresh the tables and decide again.
        """
        updates: list[Update] = []

        async def hold(tables: Sequence[LiveTable]) -> None:
            if tables:
                await self.aside(tables[0], partial(hold, tables[1:]))
            else:
                updates.extend(await self._commit_together(jobs, guards))

        # Everyone takes tables in one order, so that no two wait for each other.
        await hold(sorted((job.live for job in jobs), key=lambda live: live.id))
        return updates

    async def aside(self, live: LiveTable, work: Callable[[], Awaitable[object]]) -> None:
        """Do `work` while no other job changes the table."""
        await self._outcome_of(Job(live, work=work))

    async def _outcome_of(self, job: Job) -> Update:
        future: asyncio.Future[Update | Exception] = asyncio.get_running_loop().create_future()
        job.done = lambda outcome: None if future.done() else future.set_result(outcome)
        self.submit(job)
        if isinstance(outcome := await future, Exception):
            raise outcome
        return outcome

    def _begin(self, job: Job) -> None:
        """The job is first in its table's queue."""
        if job.work:
            self._set_aside(job, _update_after(job.live, job.work()))
            return
        self._waiting.append(job)
        if not self._running:
            self._running = True
            self._tasks.spawn(self._run_rounds(), Context())

    async def _run_rounds(self) -> None:
        try:
            while self._waiting:
                jobs = self._waiting[:_MOST_IN_A_ROUND]
                del self._waiting[:_MOST_IN_A_ROUND]
                await self._round(jobs)
                await asyncio.sleep(0)  # the streams send, and more commands arrive
        finally:
            self._running = False

    async def _round(self, jobs: list[Job]) -> None:
        began = now()
        stepped = [(job, made) for job in jobs if (made := self._alone(self._step, job))]
        ready = [
            (job, made, rendered)
            for job, made in stepped
            if (rendered := self._alone(self._render_and_encode, job, made))
        ]
        if not ready:
            return
        errors = await self._store.write([write for _, _, (_, write) in ready])
        if outage := next((error for error in errors if type(error) is UnavailableError), None):
            # The jobs that came meanwhile would each wait out a timeout of their own.
            waiting, self._waiting = self._waiting, []
            for job in waiting:
                self._finish(job, UnavailableError(*outage.args))
        else:
            metrics.commit_seconds.observe(max(now() - began, 0) / 1000)
        for (job, made, (update, _)), error in zip(ready, errors, strict=True):
            if error is None:
                self._alone(self._publish, job, made, update)
            else:
                job.live.write_outcome_unknown = isinstance(error, UnavailableError)
                self._fail(job, error)

    async def _commit_together(
        self, jobs: Sequence[Job], guards: Sequence[Statement]
    ) -> list[Update]:
        ready = []
        for job in jobs:
            live, table = job.live, job.live.current
            if live.deleted or live.write_outcome_unknown or live.lost_seq:
                raise ConflictError
            command = job.source(table) if callable(job.source) else job.source
            assert isinstance(command, Command)
            made = _stepped(job, table, command)
            ready.append((job, made, *self._render_and_encode(job, made)))
        try:
            await self._store.write_together([write for _, _, _, write in ready], guards)
        except UnavailableError:
            for job in jobs:
                job.live.write_outcome_unknown = True
            raise
        for job, made, update, _ in ready:
            self._advance(job, made, update)
        return [update for _, _, update, _ in ready]

    def _alone(self, phase: Callable[..., Any], job: Job, *values: object) -> Any:
        """One job's part of a round. What it raises ends that job and no other."""
        try:
            return job.context.run(phase, job, *values)
        except Exception as error:
            self._fail(job, error)
            return None

    def _step(self, job: Job) -> Step | None:
        """None if the job has left the round."""
        live, receipt = job.live, job.receipt
        source, job.prepared = job.prepared or job.source, None
        if live.deleted:
            self._finish(job, no_such_table())
        elif live.write_outcome_unknown:
            self._set_aside(job, _catch_up(live))
        elif live.lost_seq:
            count = max(live.lost_seq - live.table.seq, 0) + 1
            return step(live.current, Record([Rewind()] * count), now())
        elif live.table.moves_to_repeat:
            return step(live.current, Record(), now())
        elif receipt and live.log.requests.seq_of(receipt):
            self._set_aside(job, live.first_answer(receipt, job.charge))
        else:
            table = live.current
            command = source(table) if callable(source) else source
            if command is None:
                self._finish(job, live.update(table, job.entries))
            elif not isinstance(command, Command):
                self._set_aside(job, _prepare(job, command))
            else:
                made = _stepped(job, table, command)
                if made.entries or job.is_new:
                    return made
                self._perform(live, made)
                self._finish(job, live.update(table))
        return None

    def _render_and_encode(self, job: Job, made: Step) -> tuple[Update, Write]:
        live, header = job.live, made.table.header
        update = live.update(made.table, made.entries, made.table.at)
        with live.backoff.attempt(job.kind), PluginCall(header.variant, header.id):
            self._render(update)
            return update, listing.write_for(live.table, made.table, made.entries, job.is_new)

    def _publish(self, job: Job, made: Step, update: Update) -> None:
        was_repeating = job.live.table.moves_to_repeat
        self._advance(job, made, update)
        if job.live.lost_seq:  # this step filled the lost seqs, and the job's own command is next
            job.live.lost_seq = 0
            self._begin(job)
        elif was_repeating or made.table.moves_to_repeat:
            if not was_repeating:  # its command is done, but is answered after the last move
                job.source, job.receipt, job.entries = None, None, made.entries
                job.charge(made.table.moves_to_repeat)
            self._set_aside(job, self._wait_between_stretches())
        else:
            self._finish(job, update)

    def _advance(self, job: Job, made: Step, update: Update) -> None:
        live, before = job.live, job.live.table
        live.advance(made.table, update)
        if not (before.game and made.table.game):
            metrics.count_waits_and_ending(before, made.table)
        metrics.count_moves(made.table.header.variant, made.entries)
        self._perform(self._registry.add(live) if job.is_new else live, made)

    async def _wait_between_stretches(self) -> None:
        """Forks take turns, so that many together delay a round no more than one does."""
        async with self._stretches:
            await asyncio.sleep(_BETWEEN_STRETCHES)

    def _perform(self, live: LiveTable, made: Step) -> None:
        for effect in made.effects:
            self._performers[type(effect)](live, effect)

    def _fail(self, job: Job, error: Exception) -> None:
        """Another node's entry may be the cause. If there is one, the job is tried again."""
        if isinstance(error, ConflictError) and not job.is_new:
            unexplained = UnavailableError("the log refused its next entry")
            self._set_aside(job, _catch_up(job.live, or_raise=unexplained))
        elif isinstance(error, KozyrError) and self._store.peers and not job.is_new:
            self._set_aside(job, _catch_up(job.live, or_raise=error))
        else:
            self._finish(job, error)

    def _set_aside(self, job: Job, work: Awaitable[Update | None]) -> None:
        """`work` gives the job's outcome, or None to send the job into another round."""

        async def resume() -> None:
            try:
                outcome: Update | Exception | None = await work
            except Exception as error:
                outcome = error
            if outcome is None:
                self._begin(job)
            else:
                self._finish(job, outcome)

        self._tasks.spawn(resume(), job.context.copy())

    def _finish(self, job: Job, outcome: Update | Exception) -> None:
        jobs = job.live.jobs
        # After a failure of the database, each job behind would wait out a timeout of its own.
        finished = jobs[:] if isinstance(outcome, UnavailableError) else [job]
        del jobs[: len(finished)]
        if jobs:
            self._begin(jobs[0])
        for each in finished:
            try:
                each.done(outcome)
            except Exception as error:
                log.error("job failed", table=job.live.id, exc_info=error)


def attempts() -> Iterator[int]:
    """For a loop around `Rounds.together`. Whoever loses a race has let another caller through."""
    yield from range(_MOST_ATTEMPTS)
    raise UnavailableError("the log refused its next entry")


def if_unchanged(seen: Table, command: Command) -> Source:
    """For a job of `Rounds.together` whose command was worked out from `seen`."""

    def source(table: Table) -> Command:
        if (table.seq, table.at) != (seen.seq, seen.at):
            raise ConflictError
        return command

    return source


def _stepped(job: Job, table: Table, command: Command) -> Step:
    job.kind = command.kind
    with job.live.backoff.attempt(job.kind):
        return step(table, command, table.at if job.is_new else now(), job.receipt)


async def _update_after(live: LiveTable, work: Awaitable[object]) -> Update:
    await work
    return live.update(live.table)


async def _prepare(job: Job, command: Awaitable[Command | None]) -> Update | None:
    job.prepared = await command
    return None if job.prepared else job.live.update(job.live.table)


async def _catch_up(live: LiveTable, or_raise: Exception | None = None) -> None:
    if not await live.catch_up() and or_raise:
        raise or_raise
