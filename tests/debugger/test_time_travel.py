"""Searches in both directions, held against a record of every single step."""

import random
import re

import pytest

from debugger.sessions import build, call, debug
from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_shared.debugger import timeline
from n2t_shared.debugger.drive import ProgramDrive
from n2t_shared.debugger.session import Session
from n2t_shared.debugger.vocabulary import obey
from support.emulators import TIERS, emulator, get
from support.tools import write_files

CYCLES = 30_000


@pytest.fixture(scope="module")
def record(lists):
    """For each cycle: its pc, the address that it wrote, and D after it."""
    trace = call("CPUEmulator", lists["CPUEmulator"], "--trace", "--cycles", CYCLES)
    fields = (line.split("\t") for line in trace.splitlines())
    return [(int(pc), re.sub("=.*", "", written), int(d[2:])) for _, pc, _, _, _, d, written in fields]


def session_on(path, tuning=None):
    simulator = emulator(CPUEmulator, tuning)
    simulator.load(str(path), None)
    target = simulator.debug_target()
    return Session(target, ProgramDrive(target, []), None)


@pytest.mark.parametrize("tuning", TIERS)
def test_searches_stop_where_the_record_says(lists, record, tuning):
    session, chance = session_on(lists["CPUEmulator"], tuning), random.Random(7)
    simulator = session.target.simulator
    for _ in range(4):
        pc, written, d = chance.choice([entry for entry in record[3000:] if entry[1] != "-"])
        arrivals = [time for time, entry in enumerate(record) if entry[0] == pc]
        writes = [time for time, entry in enumerate(record) if entry[1] == written]
        rises = [time + 1 for time in range(1, CYCLES) if record[time][2] == d != record[time - 1][2]]
        for stop, forwards, backwards in (
            (f"break *{pc}", arrivals, arrivals),
            (f"watch {written}", [time + 1 for time in writes], writes),
            (f"break if D = {d}", rises, rises),
        ):
            now = chance.randrange(forwards[-1])
            for command in ("delete", f"goto {now}", stop, "continue"):
                obey(session, command)
            assert simulator.time == min(time for time in forwards if time > now), stop

            now = chance.randrange(CYCLES)
            for command in (f"goto {now}", "reverse-continue"):
                obey(session, command)
            assert simulator.time == max((time for time in backwards if time < now), default=0), stop
            assert get(simulator, "PC") == record[simulator.time][0]


def test_checkpoints_stay_few_and_the_whole_past_stays_in_reach(lists, record, monkeypatch):
    monkeypatch.setattr(timeline, "SLICE_SECONDS", 0)
    session = session_on(lists["CPUEmulator"])
    for time in range(0, CYCLES, 50):
        obey(session, f"goto {time}")

    assert len(session.timeline.checkpoints) == timeline.MOST_CHECKPOINTS
    for time in (29_000, 1, 14_321):
        obey(session, f"goto {time}")
        assert get(session.target.simulator, "PC") == record[time][0]


def test_who_finds_one_write_billions_of_cycles_back(tmp_path):
    main = """class Main { static int early;
        function void main() { var int i, j;
            let early = 7;
            while (i < 2000) { let j = 0; while (j < 30000) { let j = j + 1; } let i = i + 1; }
            return; } }"""
    commands = ["until 5", "print time", "who early", "goto latest", "who j", "print i, j"]
    answers = debug("CPUEmulator", build(tmp_path, {"Main": main})["CPUEmulator"], *commands)

    assert int(answers[1].split()[-1]) > 3_000_000_000
    assert "goes from 0 to 7, by Main.main at Main.jack:3" in answers[2]
    assert answers[5] == "i = 1999\nj = 29999"


def test_a_change_to_rom_is_undone_too(tmp_path):
    path = write_files(tmp_path, {"Five.asm": "@5\nD=A\n(END)\n@END\n0;JMP\n"}) / "Five.asm"
    answers = debug("CPUEmulator", path, "set ROM[0] = 9", "s 2", "p D", "rsi 3", "set R1 1", "s 2", "p D")

    assert answers[2::4] == ["D = 9", "D = 5"]
    assert debug("CPUEmulator", path, "set ROM[0] = 9", "list")[1].startswith(">    1      @9")
    assert debug("CPUEmulator", path, "set ROM[9] = 1", "print ROM[9]")[1] == "ROM[9] = 1"


def test_an_endless_run_stops_at_its_bound(tmp_path):
    path = write_files(tmp_path, {"Count.asm": "(LOOP)\n@n\nM=M+1\n@LOOP\n0;JMP\n"}) / "Count.asm"
    answers = debug("CPUEmulator", path, "continue", "print n", options=["--cycles", "4000"])

    assert "still running" in answers[0]
    assert answers[1] == "n = 1000"
