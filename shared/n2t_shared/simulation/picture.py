"""The Hack screen as a picture."""

from io import BytesIO

import pygame

from n2t_shared.building import PICTURE, write_output
from n2t_shared.hack import SCREEN_HEIGHT, SCREEN_WIDTH

# Bit 0 of a byte is its leftmost pixel.
_PIXELS = [bytes(byte >> bit & 1 for bit in range(8)) for byte in range(256)]


def picture(screen: bytes) -> pygame.Surface:
    pixels = b"".join(map(_PIXELS.__getitem__, screen))
    surface = pygame.image.frombytes(pixels, (SCREEN_WIDTH, SCREEN_HEIGHT), "P")
    surface.set_palette([(255, 255, 255), (0, 0, 0)])
    return surface


def save_screenshot(screen: bytes, path: str) -> None:
    data = BytesIO()
    pygame.image.save(picture(screen), data, "png")
    write_output(path, PICTURE, data.getvalue())
