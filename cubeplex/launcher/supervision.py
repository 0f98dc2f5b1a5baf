"""Runs services under supervisord's own loop, inside the launcher's process."""

import io
import os
import shlex
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from supervisor import events
from supervisor.medusa.asyncore_25 import ExitNow
from supervisor.options import ProcessConfig, ProcessGroupConfig, ServerOptions
from supervisor.states import STOPPED_STATES, ProcessStates, SupervisorStates
from supervisor.supervisord import Supervisor

from core import home
from cubeplex.launcher import ROOT, roster, terminal
from cubeplex.launcher.services import Service

TICK_SECONDS = 0.1
SECONDS_BETWEEN_STARTS = 1  # Keeps a program that cannot start from spinning.
CONFIG = "[supervisord]\nnodaemon=true\nsilent=true\nlogfile=/dev/null\nlogfile_maxbytes=0\n"


class Supervision(Supervisor):  # type: ignore[misc]
    """Supervisord spawns, logs, reaps and stops. We choose when to start and restart.

    Its own restarts take up to two seconds, and leave no moment to clear a dead server's remains.
    """

    def __init__(self) -> None:
        options = ServerOptions()
        options.configfile = io.StringIO(CONFIG)
        options.realize(args=[])
        options.make_logger()
        options.test = False  # Its loop reads this, which only its own `main` sets.
        poll = options.poller.poll
        options.poller.poll = lambda _timeout: poll(TICK_SECONDS)
        super().__init__(options)
        self.services: dict[str, Service] = {}
        self.deaths: Counter[str] = Counter()
        self.failure: Exception | None = None

    def follow(self, plan: Iterator[None]) -> None:
        """Take a step of `plan` at each tick, until it fails or a signal asks us to stop."""
        self._plan = plan
        events.subscribe(events.ProcessLogStdoutEvent, self._show_output)
        events.subscribe(events.ProcessStateExitedEvent, self._note_exit)
        self.options.setsignals()
        with suppress(ExitNow):
            self.runforever()
        if self.failure:
            raise self.failure

    def start(self, *services: Service) -> None:
        for service in services:
            priority = 1 if service.stops_last else 2
            config = _process_config(self.options, service)
            self.services[service.name] = service
            self.add_process_group(
                ProcessGroupConfig(self.options, service.name, priority, [config])
            )
            self._spawn(service.name)

    def retire(self, name: str) -> None:
        """Stop a service, and forget it once it has gone. Call again until then."""
        self.process_groups[name].stop_all()
        if self.remove_process_group(name):
            del self.services[name]

    def is_retiring(self, name: str) -> bool:
        return self._process(name).state in (ProcessStates.STOPPING, ProcessStates.STOPPED)

    def exit_status(self, name: str) -> int | None:
        process = self._process(name)
        return process.exitstatus if process.state in STOPPED_STATES else None

    def tick(self, now: float | None = None) -> None:
        if self.options.mood < SupervisorStates.RUNNING:
            # Supervisord would stop these one after another.
            for name, service in self.services.items():
                if not service.stops_last:
                    self.process_groups[name].stop_all()
            return
        try:
            next(self._plan)
            self._restart_the_dead()
        except Exception as error:
            self.failure, self.options.mood = error, SupervisorStates.SHUTDOWN

    def _restart_the_dead(self) -> None:
        for name, service in self.services.items():
            process = self._process(name)
            dead = process.state in (ProcessStates.EXITED, ProcessStates.FATAL)
            rested = abs(time.time() - process.laststart) >= SECONDS_BETWEEN_STARTS
            if dead and rested and not service.runs_once:
                if service.before_restart:
                    service.before_restart()
                self._spawn(name)

    def _spawn(self, name: str) -> None:
        process = self._process(name)
        if pid := process.spawn():
            roster.record(name, pid)
        else:
            terminal.say(f"Could not start {name}: {process.spawnerr}.", repeat=False)

    def _process(self, name: str) -> Any:
        return self.process_groups[name].processes[name]

    def _show_output(self, event: Any) -> None:
        if not self.stopping:
            terminal.show(self.services[event.process.config.name], event.data)

    def _note_exit(self, event: Any) -> None:
        name = event.process.config.name
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(event.process.pid, signal.SIGKILL)  # Its children may hold its port.
        if not (self.stopping or self.services[name].runs_once):
            self.deaths[name] += 1
            message = f"{name} stopped and is being restarted. Its log is {home.LOGS / name}.log."
            terminal.say(message, repeat=False)


def _process_config(options: ServerOptions, service: Service) -> ProcessConfig:
    settings = dict.fromkeys(ProcessConfig.req_param_names) | {
        "name": service.name,
        "command": shlex.join(service.argv),
        "directory": str(ROOT),
        "environment": {**service.env, "CUBEPLEX_HOME": str(home.HOME)},
        "priority": 1,
        "autostart": False,
        "autorestart": False,
        "startsecs": 0,
        "startretries": 0,
        "exitcodes": [0],
        "stopsignal": service.stop_signal,
        "stopwaitsecs": 10,
        "stopasgroup": True,  # From root, PostgreSQL is behind a wrapper that passes on no signal.
        "killasgroup": True,
        "redirect_stderr": True,
        "stdout_events_enabled": True,
        "stdout_logfile": str(home.LOGS / f"{service.name}.log"),
        "stdout_logfile_maxbytes": 10 * 1024 * 1024,
        "stdout_logfile_backups": 2,
    }
    return ProcessConfig(options, **settings)
