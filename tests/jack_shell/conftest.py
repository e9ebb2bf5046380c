from contextlib import closing

import pytest

from n2t_cpu_emulator.shell.commands import Shell
from n2t_cpu_emulator.shell.entries import entries
from n2t_cpu_emulator.shell.machine import Machine
from n2t_cpu_emulator.shell.session import Session
from n2t_cpu_emulator.shell.stages import Stages
from n2t_shared.diagnostics import Report


class User:
    """Types at a shell that runs in this process."""

    def __init__(self, session, capsys):
        self.session = session
        self.shell = Shell(session)
        self.capsys = capsys
        self.messages = ""

    def types(self, text, fails=False):
        """Gives the lines of standard output."""
        went_well = [self.shell.take("entry", entry) for entry in entries(text.split("\n"))]
        output, self.messages = self.capsys.readouterr()
        assert all(went_well) != fails, self.messages
        return output.splitlines()

    def fails(self, text):
        """Gives the messages."""
        self.types(text, fails=True)
        return self.messages


@pytest.fixture(scope="package")
def booted():
    """Booting takes a second, so each test starts from a copy of this session's state."""
    with closing(Stages()) as stages:
        session = Session(stages, None, None)
        session.load_system(None, Report())
        session.restart(Report())
        yield session


@pytest.fixture
def user(booted, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session(booted.stages, None, Machine.default_bound)
    session.go_to(booted.state)
    return User(session, capsys)
