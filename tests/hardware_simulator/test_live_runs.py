"""Programs on gates, as someone who watches them sees them."""

import pytest

from support.chips import SOLVED, write_chips
from support.tools import write_files

COUNT = "@R0\nM=M+1\n"
HALT = "(END)\n@END\n0;JMP\n"
AWAIT_KEY = "(WAIT)\n@KBD\nD=M\n@WAIT\nD;JEQ\n@R0\nM=D\n"
MOST_FRAMES = 600


class Watcher:
    """Stands for the window: presses keys at given frames, and quits soon after the program has ended."""

    def __init__(self, keys):
        self.keys = keys
        self.captions = []

    def events(self):
        if self.captions.count("ended") == 3 or len(self.captions) == MOST_FRAMES:
            return ["quit"]
        return self.keys.get(len(self.captions), [])

    def draw(self, screen, status):
        self.captions.append(status)

    def close(self):
        pass


@pytest.fixture
def watch(simulate, tmp_path, monkeypatch):
    def run(program, *options, keys=None):
        watcher = Watcher(keys or {})
        monkeypatch.setattr("n2t_shared.simulation.live_run.open_display", lambda *_: watcher)
        write_files(write_chips(tmp_path, SOLVED), {"P.asm": program})
        printed = simulate("Computer.hdl", "--rom", "P.asm", "--window", *options)
        return watcher.captions, printed.out.split()

    return run


@pytest.mark.parametrize("speed", ["60", "2M", "max"])
@pytest.mark.parametrize("program", [COUNT + HALT, COUNT], ids=["halt loop", "last instruction"])
def test_a_program_is_seen_to_have_ended(program, speed, watch):
    captions, printed = watch(program, "--speed", speed, "--print", "RAM16K[0]")

    assert captions[-3:] == ["ended"] * 3
    assert printed == ["RAM16K[0]=1"]


def test_a_program_that_waits_for_a_key_has_not_ended(watch):
    captions, printed = watch(AWAIT_KEY + HALT, "--print", "RAM16K[0]", keys={10: [65]})

    assert captions.index("ended") > 10
    assert printed == ["RAM16K[0]=65"]


@pytest.mark.parametrize(("cycles", "pc"), [(1_000_000_000, 2), (1_000_000_001, 3)])
def test_a_halt_loop_stops_on_the_exact_cycle(cycles, pc, watch):
    _, printed = watch(COUNT + HALT, "--speed", "max", "--cycles", cycles, "--print", "PC[],time")

    assert printed == [f"PC[]={pc}", f"time={cycles}"]
