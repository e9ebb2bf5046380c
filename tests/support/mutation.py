"""Sources with a few slips in them."""

from hypothesis import strategies as st

STRAYS = [*"\n\t ;,(){}[]\"'/*@=-.%!<>09aZ_\0\x1b\u3000\ufffd\u00b2", "//", "/*", "99999", "%B", ".."]


@st.composite
def mutations(draw, text):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 0, 1, 2, 8]))
        elsewhere = draw(st.integers(0, len(text)))
        text = (
            text[:start] + draw(st.sampled_from(["", text[elsewhere : elsewhere + 9], *STRAYS])) + text[end:]
        )
    return text
