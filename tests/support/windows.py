"""Drives a real window on the `display` fixture's virtual screen."""

import subprocess

from support.tools import environment


def xdotool(display, *arguments):
    env = environment(DISPLAY=display, LC_ALL="C.UTF-8")
    return subprocess.check_output(["xdotool", *arguments], env=env, text=True, timeout=30)


def focus(display, command):
    """Wait for a command's window, and send keys to it from now on."""
    window = xdotool(display, "search", "--sync", "--onlyvisible", "--class", command).split()[0]
    xdotool(display, "windowfocus", "--sync", window)
    return window
