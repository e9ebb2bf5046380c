"""The real window on a virtual screen, and the terminal view on a real terminal."""

import random
import subprocess
from contextlib import closing

import pexpect
import pygame
import pytest

from n2t_shared.simulation.window import Window
from support.tools import environment, posix_only, write_files
from support.windows import focus, xdotool

# Blackens the screen's first word, logs each key from RAM[100] on, and polls only now and then.
SLOW_KEY_LOG = """
@SCREEN\nM=-1\n@100\nD=A\n@next\nM=D
(POLL)\n@20000\nD=A\n(BUSY)\n@BUSY\nD=D-1;JGT\n@KBD\nD=M\n@last\nD=D-M\n@POLL\nD;JEQ
@last\nMD=D+M\n@POLL\nD;JEQ\n@next\nAM=M+1\nA=A-1\nM=D\n@140\nD=D-A\n@POLL\nD;JNE
@32000\nM=0
"""  # Esc ends it, with a fault
KEYS = {"a": 65, "7": 55, "exclam": 33, "space": 32, "Return": 128, "BackSpace": 129, "Left": 130, "Up": 131}
KEYS |= {"Right": 132, "Down": 133, "Home": 134, "End": 135, "Prior": 136, "Next": 137, "Insert": 138}
KEYS |= {"Delete": 139, "F1": 141, "F12": 152, "Escape": 140}


def open_window(folder, display, *options):
    write_files(folder, {"X.asm": SLOW_KEY_LOG})
    command = ["CPUEmulator", "X.asm", *options]
    process = subprocess.Popen(
        command, cwd=folder, env=environment(DISPLAY=display), stdout=subprocess.PIPE, text=True
    )
    return process, focus(display, "CPUEmulator")


def test_no_short_press_of_any_key_is_dropped(display, tmp_path):
    process, _ = open_window(tmp_path, display, "--print", f"RAM[100..{99 + len(KEYS)}]")
    xdotool(display, "key", "--delay", "4", *KEYS)
    printed = process.communicate(timeout=30)[0]
    assert [int(line.split("=")[1]) for line in printed.splitlines()] == list(KEYS.values())


def test_the_window_stays_open_when_the_program_has_ended(display, tmp_path):
    process, window = open_window(tmp_path, display, "--set", "ROM[2]=2", "--set", "ROM[3]=%XEA87")
    wait_for_caption(display, window, "ended")
    xdotool(display, "key", "ctrl+q")
    process.communicate(timeout=30)
    assert process.returncode == 0


def wait_for_caption(display, window, status):
    assert any(status in xdotool(display, "sleep", "0.05", "getwindowname", window) for _ in range(200))


def test_the_window_pauses_speeds_up_and_quits(display, tmp_path):
    process, window = open_window(tmp_path, display)
    assert "1024x512" in xdotool(display, "getwindowgeometry", window)
    for key, status in (("ctrl+f", "full speed"), ("ctrl+p", "paused")):
        xdotool(display, "key", key)
        wait_for_caption(display, window, status)
    xdotool(display, "key", "ctrl+q")
    process.communicate(timeout=30)
    assert process.returncode == 0


@pytest.fixture
def window(monkeypatch):
    """One that shows nothing. Its title is a file's name that is not UTF-8."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    with closing(Window("caf\udce9.asm")) as opened:
        yield opened


@pytest.mark.parametrize(
    ("key", "scancode", "typed", "mod", "expected"),
    [
        pytest.param(ord("ש"), pygame.KSCAN_A, "ש", 0, [65], id="Hebrew"),
        pytest.param(ord("й"), pygame.KSCAN_Q, "й", pygame.KMOD_LCTRL, ["quit"], id="Russian Ctrl+Q"),
        pytest.param(ord("ς"), pygame.KSCAN_W, "|", pygame.KMOD_RALT, [124], id="AltGr on a Greek letter"),
        pytest.param(pygame.K_q, pygame.KSCAN_A, "q", 0, [81], id="French"),
        pytest.param(ord("ö"), pygame.KSCAN_SEMICOLON, "ö", 0, [], id="no Hack key"),
        pytest.param(pygame.K_KP4, pygame.KSCAN_KP_4, "", 0, [130], id="keypad arrow"),
        pytest.param(pygame.K_KP4, pygame.KSCAN_KP_4, "4", pygame.KMOD_NUM, [52], id="keypad digit"),
    ],
)
def test_keys_of_other_layouts_reach_the_program(window, key, scancode, typed, mod, expected):
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key, scancode=scancode, unicode=typed, mod=mod))
    assert window.events() == expected


@pytest.mark.parametrize("size", [(1024, 512), (1601, 901), (300, 333), (1, 1)], ids=str)
def test_drawing_changes_gives_the_same_picture_as_drawing_afresh(size, window):
    rng, screen = random.Random(0), bytearray(16384)
    surface = pygame.display.set_mode(size)
    for place in (0, 16383, 64, *rng.sample(range(16384), 20)):
        screen[place] = screen[place // 2] = rng.randrange(1, 256)
        window.draw(bytes(screen), "")
    in_steps = pygame.image.tobytes(surface, "RGB")
    surface.fill("red")
    pygame.event.post(pygame.event.Event(pygame.WINDOWEXPOSED))
    window.events()
    window.draw(bytes(screen), "")
    assert in_steps == pygame.image.tobytes(surface, "RGB")


@posix_only
def test_the_terminal_view_draws_and_takes_keys(tmp_path):
    write_files(tmp_path, {"X.asm": SLOW_KEY_LOG})
    command = "CPUEmulator X.asm --terminal --print RAM[100..102]"
    env = environment(TERM="xterm")
    terminal = pexpect.spawn(command, cwd=tmp_path, env=env, encoding="utf-8", dimensions=(70, 260))
    terminal.expect("\u2809" * 8 + "\u2800")
    terminal.send("k\x1b[D\x1b")
    terminal.expect(r"RAM\[100\]=75\s+RAM\[101\]=130\s+RAM\[102\]=140")
    terminal.close()


@posix_only
@pytest.mark.parametrize(
    ("setting", "claim"),
    [
        ({"TERM": "xterm", "PYTHONIOENCODING": "cp1252"}, b"has no characters to draw the screen with"),
        ({"TERM": "dumb"}, b"a terminal that can move its cursor"),
    ],
    ids=["no Braille", "dumb"],
)
def test_the_terminal_view_refuses_a_terminal_that_cannot_show_it(tmp_path, setting, claim):
    write_files(tmp_path, {"X.asm": SLOW_KEY_LOG})
    env = environment(**setting)
    output, status = pexpect.run("CPUEmulator X.asm --terminal", cwd=tmp_path, env=env, withexitstatus=True)
    assert status == 1
    assert claim in output
