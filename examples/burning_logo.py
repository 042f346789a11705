"""Any surface can burn. The left mouse button lights it, and the right one douses it."""

import pygame

import pyrefx as fx

pygame.init()
screen = pygame.display.set_mode((480, 270), pygame.SCALED)
clock = pygame.time.Clock()

logo = pygame.font.Font(None, 96).render("GAME OVER", True, "#2a1418")
scene = fx.Scene()
fire = scene.spawn(fx.Fire(picture=logo, start="match").prepare(), at=(240, 190))

while pygame.QUIT not in [event.type for event in pygame.event.get()]:
    left, _, right = pygame.mouse.get_pressed()
    if left:
        fire.ignite(pygame.mouse.get_pos())
    if right:
        fire.douse(pygame.mouse.get_pos(), radius=30)
    scene.update(clock.tick(60) / 1000)
    screen.fill("#161422")
    scene.draw(screen)
    screen.blit(logo, logo.get_rect(midbottom=fire.position))
    pygame.display.flip()
