"""docs/debugger.md tells the truth."""

import re
import shlex

from debugger.sessions import call
from n2t_shared.debugger.vocabulary import COMMANDS
from support.manual import listed_files
from support.tools import ROOT, run, write_files

PAGE = ROOT / "docs/debugger.md"
MANUAL = PAGE.read_text(encoding="utf-8")
WALK, PROFILE = re.findall(r"```console\n(.*?)```", MANUAL, re.DOTALL)


def matches(shown, printed):
    """In the manual, ... stands for a number, or for lines."""
    pattern = re.escape(shown).replace("\n" + re.escape("...\n"), "\n(?:.*\n)+")
    return re.match(pattern.replace(re.escape("..."), "[0-9,]+"), printed.replace("\\", "/"))


def test_the_walk_through_finds_the_overwrite_in_both_emulators(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, listed_files(PAGE)))
    compiling, debugging, transcript = WALK.split("\n", 2)
    typed = "\n".join(re.findall(r"^\(n2t\) (.*)", transcript, re.MULTILINE))
    run(*shlex.split(compiling)[1:])

    printed = call(*shlex.split(debugging)[1:], typed=typed)
    assert matches(transcript, printed), printed

    profiling, table = PROFILE.split("\n", 1)
    printed = call(*shlex.split(profiling)[1:], status=1)
    assert matches(table, printed), printed

    run("VMTranslator", "Game", "-g")
    run("Assembler", "Game/Game.asm", "-g")
    printed = call("CPUEmulator", "Game/Game.hack", "--debug", typed=typed)
    assert matches(transcript.replace("[step", "[cycle"), printed), printed


def test_every_command_is_in_the_manual_and_has_help(lists):
    names = {command.name for command in COMMANDS.values()}
    typed = "\n".join(["help", *(f"help {name}" for name in names)])
    listing, *each = call("VMEmulator", lists["VMEmulator"], "--debug", typed=typed).split("(n2t) ")[1:]

    assert all(f"`{name}" in MANUAL and name in listing for name in names)
    assert all(": " in answer for answer in each)
    assert len(listing.splitlines()) < 24
