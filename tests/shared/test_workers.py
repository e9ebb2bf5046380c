"""Scripts that run in worker processes."""

import subprocess
import sys

from support.tools import environment, run, write_files


def test_scripts_in_other_processes_take_turns_at_one_output_file(tmp_path):
    script = "load P.asm, output-file same.out, output-list D%D0.1.0; set D {}, output;"
    write_files(tmp_path, {"P.asm": "", **{f"{number}.tst": script.format(number) for number in range(6)}})
    assert "6 scripts: 6 ran" in run("CPUEmulator", tmp_path, "--timeout", "60").stdout
    assert (tmp_path / "same.out").read_text() == "|D|\n|5|\n"


def test_a_worker_that_is_not_forked_behaves_like_the_command(tmp_path):
    """Workers are started afresh, not forked."""
    launcher = (
        "import multiprocessing; from n2t_cpu_emulator.vm.cli import main\n"
        "if __name__ == '__main__': multiprocessing.set_start_method('spawn'); main()"
    )
    files = {"T.tst": "load 週.vm; vmstep;", "週.vm": "push constant 1", "struct.py": "raise SystemExit"}
    write_files(tmp_path, files | {"bin/launcher.py": launcher})
    command = [sys.executable, "bin/launcher.py", "T.tst", "--trace", "--timeout", "60"]
    env = environment(PYTHONIOENCODING="cp1252")
    assert rb"\u9031.vm" in subprocess.check_output(command, cwd=tmp_path, env=env, timeout=60)


def test_a_worker_ends_when_the_command_is_killed(tmp_path):
    scripts = {"a.tst": "load P.asm;", "b.tst": "load P.asm; repeat 999999999999999 { ticktock; }"}
    write_files(tmp_path, {"P.asm": "(L)\n@1\nM=M+1\n@L\n0;JMP", **scripts})
    command = ["CPUEmulator", ".", "--print", "D", "--jobs", "1", "--timeout", "60"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment(), stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.kill()
        process.communicate(timeout=30)  # the output ends only when the worker does


def test_a_batch_is_shared_out_after_a_script_that_ran_as_machine_code(tmp_path):
    counter = "(LOOP)\n@0\nM=M+1\nD=M\n@LOOP\nD;JNE\n@1\nM=M+1\n@LOOP\n0;JMP\n"
    scripts = {f"{name}.tst": "load Count.asm; repeat 50000000 { ticktock; }" for name in "abc"}
    write_files(tmp_path, {"Count.asm": counter, **scripts})
    impatient = (
        "from n2t_shared.batch import batch; from n2t_cpu_emulator.hack.cli import main;"
        "batch.ALONE_SECONDS = 0.02; main()"
    )
    command = [sys.executable, "-c", impatient, ".", "--jobs", "2"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=True)
    assert result.stdout.splitlines()[-1] == "3 scripts: 3 ran"
