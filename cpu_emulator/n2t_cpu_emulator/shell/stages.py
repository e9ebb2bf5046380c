"""The three stages of the build. Each is a program of its own, which stays for the whole session."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from tempfile import TemporaryDirectory
from typing import NamedTuple

from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.files import discard, files_in
from n2t_shared.records import from_json, to_json
from n2t_shared.rom import read_hack
from n2t_shared.serving import Reply
from n2t_shared.source import Source, Span, read_source
from n2t_shared.stages import ASSEMBLER, not_an_option, stage_command
from n2t_shared.symbol_files import (
    ENTRY,
    Addresses,
    Class,
    Declarations,
    read_addresses,
    read_declarations,
    write_symbols,
)

HOME = "Shell"  # the class of the variables and functions that are typed outside any other
ENTRY_FUNCTION = f"{HOME}.{ENTRY}"  # what the statements of an entry are compiled as


class Compiled(NamedTuple):
    declared: Declarations
    code: list[Source]  # .vm files


class _Stage:
    def __init__(self, name: str, module: str) -> None:
        self.name, self.module = name, module
        self.process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        command = [*stage_command(self.module), "--serve"]
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of Ctrl-C's reach; on Windows, the flag does that
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def run(self, arguments: list[str], report: Report, sources: Mapping[str, Source] | None = None) -> None:
        """Do one command, and stop if it fails. `sources` says what the user knows some files as."""
        if self.process.poll() is not None:
            self.close()
            self.process = self._start()
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):
            self.process.stdin.write(to_json(arguments).encode() + b"\n")
            self.process.stdin.flush()
        if not (answer := self.process.stdout.readline()):
            raise SourceError(f"the {self.name} ended unexpectedly, with exit code {self.process.wait()}")
        reply = from_json(Reply, answer)
        source_at = cache(lambda path: (sources or {}).get(path) or read_source(path))
        for severity, text, hint, notes, path, start, end in reply.messages:
            tell = report.error if severity == "error" else report.warning
            tell(text, Span(source_at(path), start, end) if path else None, hint, notes)
        if reply.status and not report.error_count:
            report.error(f"the {self.name} failed", notes=reply.output.splitlines())
        report.stop_on_errors()

    def close(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


class Stages:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="JackShell-", ignore_cleanup_errors=True)
        self._compiler = _Stage("JackCompiler", "n2t_jack_compiler")
        self._translator = _Stage("VMTranslator", "n2t_vm_translator")
        self._assembler = _Stage("Assembler", ASSEMBLER)
        self._written: dict[str, Addresses | Declarations] = {}

    def close(self) -> None:
        for stage in (self._compiler, self._translator, self._assembler):
            stage.close()
        self._folder.cleanup()

    def compile_entry(self, entry: Source, classes: dict[str, Class], report: Report) -> Compiled:
        path = self._write(f"{HOME}.jack", entry.text)
        symbols = self._symbols("classes.json", Declarations(classes, {}))
        return self._compile([path, "--fragment", "--symbols-in", symbols], report, {path: entry})

    def compile_files(self, paths: Iterable[str], report: Report) -> Compiled:
        return self._compile(list(map(not_an_option, paths)), report, {})

    def _compile(self, arguments: list[str], report: Report, sources: dict[str, Source]) -> Compiled:
        folder, declared = self._emptied("compiled"), self._fresh("declared.json")
        self._compiler.run([*arguments, "-o", folder, "--symbols-out", declared], report, sources)
        return Compiled(read_declarations(declared), list(map(read_source, files_in(folder, ".vm"))))

    def translate(self, files: dict[str, str], resident: Addresses) -> str:
        """From VM code, by class, to assembly."""
        folder, output = self._emptied("part"), self._fresh("part.asm")
        for name, code in files.items():
            self._write(os.path.join("part", f"{name}.vm"), code)
        symbols = self._symbols("resident.json", resident)
        self._translator.run([folder, "--no-link", "--symbols-in", symbols, "-o", output], Report())
        return read_source(output).text

    def assemble(self, origin: int, resident: Addresses) -> tuple[list[int], Addresses]:
        """What was translated last, as machine code."""
        output, found = self._fresh("part.hack"), self._fresh("part.json")
        symbols = ["--symbols-in", self._symbols("resident.json", resident), "--symbols-out", found]
        self._assembler.run(
            [self._path("part.asm"), "--origin", str(origin), *symbols, "-o", output], Report()
        )
        return read_hack(output, Report()).words, read_addresses(found)

    def _path(self, name: str) -> str:
        return os.path.join(self._folder.name, name)

    def _fresh(self, name: str) -> str:
        """Some file systems wait for the disk when a file is replaced, and not when it is new."""
        discard(path := self._path(name))
        return path

    def _write(self, name: str, text: str) -> str:
        with open(self._fresh(name), "w", encoding="utf-8", errors="replace", newline="") as file:
            file.write(text)
        return self._path(name)

    def _symbols(self, name: str, symbols: Addresses | Declarations) -> str:
        if self._written.get(name) != symbols or not os.path.exists(self._path(name)):
            write_symbols(self._fresh(name), symbols)
            self._written[name] = symbols
        return self._path(name)

    def _emptied(self, name: str) -> str:
        os.makedirs(folder := self._path(name), exist_ok=True)
        for old in os.listdir(folder):
            os.remove(os.path.join(folder, old))
        return folder
