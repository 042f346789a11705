"""A scene that spawns, changes and ends effects does not grow.

`PYREFX_SOAK=1000000 pytest tests/test_soak.py -s` runs it for a million ticks.
"""

import os

import pytest
from helpers import python

SCRIPT = """
import gc, resource, sys, time
import numpy as np
import pyrefx as fx
from pyrefx.scene.hot_reload import INTERVAL

names = "blast explosion dust flash ring".split(), "torch fireworks steam portal rainfall".split()
brief, lasting = ([fx.load(name) for name in some] for some in names)
scene, target = fx.Scene(1), np.zeros((90, 160, 4), np.uint8)
scene.watch()
always = scene.spawn(fx.Particles(rate=100), (80, 45))
held = scene.spawn(lasting[0])
ticks = int(sys.argv[1])
for tick in range(1, ticks + 1):
    scene.update(1 / 60)
    held.position = always.position = tick % 160, 45
    if tick % 50 == 0:
        scene.spawn(brief[tick // 50 % 5], (80, 45), tint=(255, tick % 256, 0))
        scene.draw(target)
    if tick % 200 == 100:
        held.change(held.effect.updated(offset=(tick / ticks, 0)))
    if tick % 200 == 0:
        held.stop() if tick % 400 else held.remove()
        held = scene.spawn(lasting[tick // 200 % 5])
    if tick % (ticks // 5) == 0:
        time.sleep(INTERVAL)  # so that the watcher looks again, and forgets effects that have gone
        scene.update(0)
        gc.collect()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(len(gc.get_objects()), sys.getallocatedblocks(), peak, len(scene))
"""


@pytest.mark.skipif(os.name != "posix", reason="reads the peak memory as POSIX gives it")
def test_memory_stays_flat():
    ticks = os.environ.get("PYREFX_SOAK", "10000")
    result = python("-c", SCRIPT, ticks, timeout=None)
    print(result.stdout, result.stderr)
    _, early, *_, late = (list(map(int, line.split())) for line in result.stdout.splitlines())
    objects, blocks, peak, running = (b - a for a, b in zip(early, late, strict=True))
    assert running == 0
    assert objects < 30
    assert blocks < 1000
    assert peak < 0.02 * early[2]
