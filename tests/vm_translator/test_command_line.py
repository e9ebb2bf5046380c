import re

import pytest

from n2t_shared.source import read_source
from n2t_shared.source_map import SourceMaps
from support.tools import run, write_files
from vm_translator.translating import BARE_SYS, assembled, compiled, run_rom

ADD = "push constant 7\npush constant 8\nadd\n"
MAIN = """class Main {
    function void main() {
        do Memory.poke(8000, Main.twice(Memory.peek(9000)) + 12345);
        return;
    }
    function int twice(int x) {
        return (x & 4321) * 2;
    }
}"""


@pytest.mark.parametrize(
    ("arguments", "folder", "output"),
    [
        (["a.b/My.Code.vm"], ".", "a.b/My.Code.asm"),
        (["a.b"], ".", "a.b/a.b.asm"),
        (["a.b/"], ".", "a.b/a.b.asm"),
        (["."], "a.b", "a.b/a.b.asm"),
        (["a.b", "-o", "build/x.asm"], ".", "build/x.asm"),
    ],
)
def test_the_output_is_named_for_the_input(tmp_path, arguments, folder, output):
    write_files(tmp_path, {"a.b/My.Code.vm": ADD})

    run("VMTranslator", *arguments, cwd=tmp_path / folder)

    assert run_rom(assembled((tmp_path / output).read_text()), preset={0: 256}).ram[256] == 15


def test_every_error_is_told_and_the_old_output_stays(tmp_path):
    write_files(tmp_path, {"Code.vm": "pop temp 8\npsh constant 1\ngoto NOWHERE\n", "Code.asm": "@0\n"})

    errors = run("VMTranslator", "Code.vm", cwd=tmp_path, status=1).stderr

    assert re.findall(r"Code.vm:(\d+):\d+: error", errors) == ["1", "2", "3"]
    assert (tmp_path / "Code.asm").read_text() == "@0\n"


@pytest.mark.parametrize("path", ["Max.vm", "Max"])
def test_a_missing_input_costs_no_file(tmp_path, path):
    write_files(tmp_path, {"Max.asm": "@0\n", "Max/Max.asm": "@0\n"})

    run("VMTranslator", path, cwd=tmp_path, status=1)

    assert len(list(tmp_path.rglob("Max.asm"))) == 2


@pytest.mark.parametrize("options", [["-O", "-Os"], ["--dump", "ir"], ["-O2"]])
def test_options_that_do_not_go_together_are_refused(tmp_path, options):
    run("VMTranslator", write_files(tmp_path, {"Code.vm": ADD}), *options, status=2)


def test_a_program_too_big_for_rom_is_told_by_how_much_and_what_is_largest(tmp_path):
    files = {"Big.vm": "function Big.f 0\n" + "push local 5\npop this 9\n" * 3000, "Small.vm": ADD}

    errors = run("VMTranslator", write_files(tmp_path, files), status=1).stderr

    needed, excess = (
        int(number.replace(",", "")) for number in re.search(r"needs (\S+) .*, (\S+) more", errors).groups()
    )
    assert needed - excess == 32768
    assert "largest functions: Big.f (42,000)" in errors
    assert "try -O" in errors


def test_too_many_statics_are_told_by_file_and_fit_when_optimised(tmp_path):
    def setting(count):
        return "".join(f"push constant {index}\npop static {index}\n" for index in range(count))

    files = {
        "Many.vm": f"function Many.f 0\n{setting(200)}push static 199\nreturn\n",
        "Sys.vm": f"function Sys.init 0\n{setting(45)}call Many.f 0\npush static 44\nadd\n",
    }
    write_files(tmp_path, files)

    errors = run("VMTranslator", tmp_path, status=1).stderr
    run("VMTranslator", tmp_path, "-O", "-o", tmp_path / "x.asm")

    assert "245 static variables, 5 more" in errors
    assert "Many (200), Sys (45)" in errors
    assert run_rom(assembled((tmp_path / "x.asm").read_text())).ram[261] == 199 + 44


@pytest.mark.parametrize("options", [[], ["-O"], ["-Os"]])
def test_the_source_map_leads_back_to_jack(tmp_path, options):
    write_files(tmp_path, {"Main.jack": MAIN, "Sys.jack": BARE_SYS})
    run("JackCompiler", tmp_path, "-g")

    run("VMTranslator", tmp_path, "-g", "-o", tmp_path / "x.asm", *options)

    assembly = read_source(str(tmp_path / "x.asm"))
    lines = [line.strip() for line in assembly.text.split("\n")]
    places = [
        SourceMaps().chain(assembly.line_span(lines.index(text) + 1))[-1] for text in ("@4321", "@12345")
    ]
    assert {place.source.stem for place in places} == {"Main"}
    allowed = [[7, 3], [3, 3]] if options else [[7, 3]]  # an optimised expression has one place
    assert [place.line for place in places] in allowed


def test_dump_shows_the_program_after_each_pass(tmp_path):
    compiled(tmp_path, {"Main": MAIN, "Sys": BARE_SYS})

    run("VMTranslator", tmp_path, "-O", "--dump", tmp_path / "ir")

    first, *_, last = (path.read_text() for path in sorted((tmp_path / "ir").iterdir()))
    assert "procedure Main.twice(argument0)" in first
    assert "RAM[8000] = ((RAM[9000] & 4321) * 2) + 12345" in last


def test_the_output_is_the_same_on_every_run(tmp_path):
    body = 'do Output.printInt(Keyboard.readInt("How many? ") / 7);'
    compiled(tmp_path, {"Main": f"class Main {{ function void main() {{ {body} return; }} }}"})

    for seed in "12":
        run("VMTranslator", tmp_path, "-O", "-o", tmp_path / f"{seed}.asm", env={"PYTHONHASHSEED": seed})

    assert (tmp_path / "1.asm").read_text() == (tmp_path / "2.asm").read_text()


def test_a_plain_run_does_not_load_the_optimiser(tmp_path):
    compiled(tmp_path, {"Main": MAIN})

    imports = run("VMTranslator", tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "n2t_vm_translator.plain" in imports
    assert "optimiser" not in imports
