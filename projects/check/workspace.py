"""A scratch copy of a folder of projects, ours or the course's. The folder itself is only read."""

import os
import shutil
from pathlib import Path

PROJECTS = Path(__file__).resolve().parents[1]
OS_CLASSES = {path.stem: path for path in (PROJECTS.parent / "jack_os/n2t_jack_os/classes").glob("*.vm")}

# What each project starts from. Nothing else is copied, so an output left by an earlier run cannot pass.
# None stands for what lies in no numbered folder, such as the course's demo.
SOURCES: dict[int | None, tuple[str, ...]] = {
    **dict.fromkeys((None, 1, 2, 3, 5), (".hdl", ".asm", ".hack")),
    **dict.fromkeys((4, 6), (".asm",)),
    **dict.fromkeys((7, 8), (".vm",)),
    **dict.fromkeys((9, 10, 11, 12), (".jack",)),
}
# Project 1 is `01` in one edition and `1` in the next.
NUMBERS = {f"{number:0{width}}": number for number in range(1, 13) for width in (1, 2)}


class Workspace:
    def __init__(self, source: Path, root: Path, only: int | None) -> None:
        self.source, self.root = source, root
        self.files: dict[int | None, list[Path]] = {project: [] for project in SOURCES}  # relative paths
        for folder, folders, names in os.walk(source):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
            place = Path(folder).relative_to(source)
            project = next((NUMBERS[part] for part in place.parts if part in NUMBERS), None)
            if only in (None, project):
                self.files[project] += [place / name for name in sorted(names) if name[0] != "."]

    def copy(self, *projects: int | None) -> list[Path]:
        """Copy these projects' sources, scripts and compare files, and give the copies."""
        copies = []
        for project in projects:
            for path in self.files[project]:
                is_os_class = project == 12 and path.stem in OS_CLASSES
                if path.suffix in (*SOURCES[project], ".tst", ".cmp") and not is_os_class:
                    copies.append(self.root / path)
                    copies[-1].parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(self.source / path, copies[-1])
        return copies

    def name(self, copy: Path) -> str:
        return copy.relative_to(self.root.parent).as_posix()

    def original(self, copy: Path) -> Path:
        return self.source / copy.relative_to(self.root)

    def machine_code_for(self, assembly: Path) -> Path | None:
        """Our compare file, or the course's binary of that name. One beside its source is not theirs."""
        if (own := assembly.with_suffix(".cmp")).is_file():
            return own
        names = (f"{assembly.stem}.hack", f"{assembly.stem.removesuffix('L')}.hack")
        found = (self.source / path for path in self.files[6] + self.files[5] if path.name in names)
        return next((path for path in found if not path.with_suffix(".asm").exists()), None)

    def xml_for(self, jack: Path) -> list[Path]:
        """The compare files of a class: its tree, and its tokens."""
        paths = (self.original(jack).with_name(jack.stem + ending) for ending in (".xml", "T.xml"))
        return [path for path in paths if path.is_file()]


def ending_in(suffix: str, paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.suffix == suffix]


def folders_of(paths: list[Path]) -> list[Path]:
    return list(dict.fromkeys(path.parent for path in paths))


def vm_programs(paths: list[Path]) -> list[Path]:
    """As the course gives them to a translator: a folder if it needs bootstrap code, else the one file."""
    files = ending_in(".vm", paths)
    return list(dict.fromkeys(path.parent if path.with_stem("Sys") in files else path for path in files))


def supply_class_under_test(folder: Path) -> None:
    """The emulator supplies every OS class but the one that a project 12 test is named for."""
    for name, path in OS_CLASSES.items():
        if folder.name.startswith(name):
            shutil.copyfile(path, folder / path.name)
