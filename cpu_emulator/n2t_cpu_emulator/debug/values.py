"""Jack's plain values and strings as text, for the debugger and for JackShell."""

from collections.abc import Callable

from n2t_shared.hack import HEAP, SCREEN, WORD_MASK, signed

_ESCAPES = {ord('"'): '\\"', ord("\\"): "\\\\", 128: "\\n", 129: "\\b"}

# Calls a function of the program's with arguments. It gives None unless that returns.
type Caller = Callable[[str, list[int]], int | None]


def primitive_text(word: int, type_name: str) -> str | None:
    """None for a type of objects."""
    if type_name == "boolean" and word in (0, WORD_MASK):
        return "true" if word else "false"
    if type_name == "char" and ord(" ") <= word <= ord("~"):
        return f"{word} '{chr(word)}'"
    return str(signed(word)) if type_name in ("int", "char", "boolean") else None


def string_text(string: int, call: Caller, most_characters: int) -> str | None:
    """The class may be the user's, so only its methods know where the characters are. None if they fail."""
    length = call("String.length", [string])
    if length is None or length > SCREEN - HEAP:
        return None
    characters = []
    for index in range(min(length, most_characters)):
        if (code := call("String.charAt", [string, index])) is None:
            return None
        characters.append(_ESCAPES.get(code) or (chr(code) if chr(code).isprintable() else f"\\u{code:04x}"))
    return f'"{"".join(characters)}"' + ("..." if length > most_characters else "")
