"""A failure of SDL gives a message, never a traceback."""

import pygame
import pytest

from n2t_cpu_emulator.shell.machine import Machine
from n2t_cpu_emulator.shell.viewer import Viewer
from n2t_shared.simulation import plain_run, window
from support.in_process import run_here
from support.tools import write_files


@pytest.fixture
def program(tmp_path, monkeypatch):
    """SDL seems to have a display, and shows nothing."""
    start = pygame.display.init

    def start_unseen():
        with monkeypatch.context() as patch:
            patch.setenv("SDL_VIDEODRIVER", "dummy")
            start()

    monkeypatch.setattr(pygame.display, "init", start_unseen)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "visible")
    for module in (plain_run, window):
        monkeypatch.setattr(module, "may_have_display", lambda: True)
    return write_files(tmp_path, {"X.asm": "@7\nD=A"}) / "X.asm"


def fail(*_):
    raise pygame.error("out of pixels")


@pytest.mark.parametrize(
    ("function", "claim"),
    [
        ("display.get_desktop_sizes", "cannot be opened"),
        ("display.set_mode", "cannot be opened"),
        ("event.get", "has failed"),
        ("display.set_caption", "cannot be drawn"),
        ("display.flip", "cannot be drawn"),
    ],
)
def test_a_window_that_was_asked_for_gives_the_reason(program, monkeypatch, function, claim):
    monkeypatch.setattr(f"pygame.{function}", fail)

    result = run_here("CPUEmulator", program, "--window", status=1)

    assert f"error: the window {claim}: out of pixels" in result.stderr


def test_a_run_that_asked_for_no_window_goes_on_without_one(program, monkeypatch):
    monkeypatch.setattr(pygame.display, "set_mode", fail)

    assert run_here("CPUEmulator", program, "--print", "D").stdout == "D=7\n"


@pytest.mark.usefixtures("program")
@pytest.mark.parametrize("function", ["event.get", "display.flip"])
def test_the_shell_outlives_its_window(monkeypatch, capsys, function):
    viewer = Viewer(Machine(), None)
    assert viewer.open()
    monkeypatch.setattr(f"pygame.{function}", fail)

    viewer.refresh()

    assert viewer.window is None
    assert "out of pixels" in capsys.readouterr().err
