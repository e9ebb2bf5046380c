"""Words for a syntax error."""

from n2t_jack_compiler.tokenizer import Tokens
from n2t_shared.diagnostics import Diagnostic


def explain(expected: str, tokens: Tokens, at: int) -> Diagnostic:
    return Diagnostic(f"expected {expected}, found '{tokens.texts[at]}'", tokens.spans[at])
