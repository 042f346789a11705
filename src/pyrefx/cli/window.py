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
from .player_base import Playing

_SIZE = 960, 644
_BAR = 44
_GRID = 76, 78, 98
INK, _FAINT, PANEL, _ALARM = (235, 235, 240), (140, 140, 155), (10, 9, 16), (140, 24, 32)


def check(instead: str = "play with --terminal") -> None:
    if importlib.util.find_spec("pygame") is None:
        raise Error(f"a window needs pygame. Run 'pip install pygame-ce', or {instead}.")


@contextlib.contextmanager
def opened(size: tuple[int, int], instead: str) -> Iterator[Any]:
    """Open a window, and give the pygame module."""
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


def run(player: Playing) -> None:
    with opened(_SIZE, "--terminal, or 'pyrefx render'") as pygame:
        _loop(player, pygame)


def _loop(player: Playing, pygame: Any) -> None:
    pygame.display.set_caption("pyrefx")
    pygame.key.set_repeat(350, 60)
    font, clock, reported = pygame.font.Font(None, 21), FrameClock(60), ""
    while not player.quitting:
        window = pygame.display.get_surface()
        width, height = window.get_width(), max(1, window.get_height() - _BAR)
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
        across, down = pygame.mouse.get_rel()
        if click:
            (x, y), left = click
            player.drag((x / scale, y / scale), (across / scale, down / scale), frame, left)
        player.update(clock.tick())

        window, stage = pygame.display.get_surface(), pygame.Surface(frame)
        stage.fill(player.background)
        for ends in player.ground(frame):
            pygame.draw.aaline(stage, _GRID, *ends)
        player.draw(stage, frame)
        window.blit(pygame.transform.scale(stage, (frame[0] * scale, frame[1] * scale)), (0, 0))
        window.fill(PANEL, (0, height, width, _BAR))
        window.blit(font.render(f"{player.status}   {scale}x", True, INK), (10, height + 6))
        window.blit(
            font.render(f"{player.keys}   {player.mouse_help()}", True, _FAINT), (10, height + 24)
        )
        for number, line in enumerate(textwrap.wrap(player.problem, max(20, width // 8))):
            window.fill(_ALARM, (0, 22 * number, width, 22))
            window.blit(font.render(line, True, INK), (10, 22 * number + 4))
        if player.problem not in ("", reported):
            print(f"pyrefx: {player.problem}", file=sys.stderr)
        reported = player.problem
        pygame.display.flip()
