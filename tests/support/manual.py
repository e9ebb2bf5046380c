"""Reads the examples of a page of the manual."""

import re


def listed_files(page):
    """{path: text} of the Jack classes that stand under their paths."""
    return dict(
        re.findall(r"`(\S+\.jack)`:\n\n```jack\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    )
