"""`pyrefx play` in a pygame window."""

import contextlib
import importlib.util
import os
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

from ..core.errors import Error
from .frame_clock import FrameClock
from .player_base import PlayerBase

_SIZE = 960, 644
_BAR_HEIGHT = 44
_GRID_COLOR = 76, 78, 98
TEXT_COLOR = (235, 235, 240)
_DIM_COLOR = (140, 140, 155)
PANEL_COLOR = (10, 9, 16)
_ERROR_COLOR = (140, 24, 32)


def check(instead: str = "play with --terminal") -> None:
    """Raise an error if pygame is missing. `instead` says what the user can do without it."""
    if importlib.util.find_spec("pygame") is None:
        raise Error(f"a window needs pygame. Run 'pip install pygame-ce', or {instead}.")


@contextlib.contextmanager
def opened(size: tuple[int, int], instead: str) -> Iterator[Any]:
    """Open a window, and yield the pygame module. `instead` is suggested if that fails."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    try:
        pygame.display.init()
        if pygame.display.get_driver() == "offscreen" and "SDL_VIDEODRIVER" not in os.environ:
            raise pygame.error("there is no display")
        pygame.font.init()
        pygame.display.set_mode(size, pygame.RESIZABLE)
    except pygame.error as error:
        raise Error(f"cannot open a window: {error}. Try {instead}.") from None
    try:
        yield pygame
    finally:
        pygame.quit()


def run(player: PlayerBase) -> None:
    with opened(_SIZE, "--terminal, or 'pyrefx render'") as pygame:
        _loop(player, pygame)


def _loop(player: PlayerBase, pygame: Any) -> None:
    pygame.display.set_caption("pyrefx")
    pygame.key.set_repeat(350, 60)
    font, clock, reported = pygame.font.Font(None, 21), FrameClock(60), ""
    while not player.quitting:
        window = pygame.display.get_surface()
        width, height = window.get_width(), max(1, window.get_height() - _BAR_HEIGHT)
        scale = max(1, min(width // player.size[0], height // player.size[1], 12))
        frame = -(-width // scale), -(-height // scale)

        held = pygame.mouse.get_pressed()
        click = (pygame.mouse.get_pos(), held[0]) if held[0] or held[2] else None
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                player.press("q")
            elif event.type == pygame.KEYDOWN:
                name = pygame.key.name(event.key)
                player.press(name if name in ("left", "right", "up", "down") else event.unicode)
            elif event.type == pygame.MOUSEWHEEL:
                player.zoom(event.y)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button in (
                pygame.BUTTON_LEFT,
                pygame.BUTTON_RIGHT,
            ):
                click = event.pos, event.button == pygame.BUTTON_LEFT
        dx, dy = pygame.mouse.get_rel()
        if click:
            (x, y), is_left = click
            player.drag((x / scale, y / scale), (dx / scale, dy / scale), frame, is_left)
        player.update(clock.tick())

        window, surface = pygame.display.get_surface(), pygame.Surface(frame)
        surface.fill(player.background)
        for ends in player.ground_grid(frame):
            pygame.draw.aaline(surface, _GRID_COLOR, *ends)
        player.draw(surface, frame)
        window.blit(pygame.transform.scale(surface, (frame[0] * scale, frame[1] * scale)), (0, 0))
        window.fill(PANEL_COLOR, (0, height, width, _BAR_HEIGHT))
        window.blit(font.render(f"{player.status}   {scale}x", True, TEXT_COLOR), (10, height + 6))
        window.blit(
            font.render(f"{player.keys}   {player.mouse_help()}", True, _DIM_COLOR),
            (10, height + 24),
        )
        for number, line in enumerate(textwrap.wrap(player.problem, max(20, width // 8))):
            window.fill(_ERROR_COLOR, (0, 22 * number, width, 22))
            window.blit(font.render(line, True, TEXT_COLOR), (10, 22 * number + 4))
        if player.problem not in ("", reported):
            print(f"pyrefx: {player.problem}", file=sys.stderr)
        reported = player.problem
        pygame.display.flip()
