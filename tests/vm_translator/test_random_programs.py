"""Random programs leave the same heap and screen in the VMEmulator and in every translation.

RANDOM_PROGRAMS=2000 runs more of them, from seed RANDOM_SEED on.
"""

import os

import pytest

from vm_translator import random_jack, random_vm
from vm_translator.translating import assert_all_modes_agree, compiled

FIRST = int(os.environ.get("RANDOM_SEED", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("RANDOM_PROGRAMS", "12")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("generator", [random_jack, random_vm], ids=["jack", "vm"])
def test_every_mode_agrees_with_the_vm_emulator(tmp_path, generator, seed):
    assert_all_modes_agree(compiled(tmp_path, generator.random_program(seed)))
