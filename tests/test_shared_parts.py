"""Small parts that the scene, the player, the exporter and the editor have in common."""

import io
import itertools

import pytest

import pyrefx as fx
from pyrefx.bake import effect_traits
from pyrefx.core import worker_process
from pyrefx.core.file_watcher import FileWatcher


def test_a_watcher_reports_each_save_creation_and_deletion_once(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    old.write_text("a")
    watcher = FileWatcher([old, new])
    assert watcher.poll() == []
    old.write_text("ab")
    new.write_text("a")
    assert (watcher.poll(), watcher.poll()) == ([old, new], [])
    old.unlink()
    assert (watcher.poll(), watcher.poll()) == ([old], [])


def test_changing_what_is_watched_loses_no_change_and_invents_none(tmp_path):
    kept, dropped, added = paths = [tmp_path / name for name in "abc"]
    watcher = FileWatcher([kept, dropped])
    for path in paths:
        path.write_text("a")
    watcher.watch([kept, added])
    assert watcher.poll() == [kept]


def test_a_message_that_is_cut_short_reads_as_the_end_of_the_pipe():
    data = worker_process.encode({"a": 1})
    for length in range(len(data)):
        pipe = io.BytesIO(data + data[:length])
        assert worker_process.receive(pipe) == {"a": 1}
        with pytest.raises(EOFError):
            worker_process.receive(pipe)


def test_a_hidden_layer_is_endless_only_if_it_triggers_a_visible_one():
    for hides_parent, hides_child in itertools.product([False, True], repeat=2):
        parent = fx.Particles(on_death="sparks", hidden=hides_parent)
        child = fx.Particles(name="sparks", burst=3, hidden=hides_child)
        effect = fx.Layers(layers=[parent, child])
        plays = not (hides_parent and hides_child)
        assert effect_traits.endless_layers(effect) == [plays, False]
        assert not effect_traits.is_one_shot(effect)


def test_a_visible_fire_keeps_3d_particles_in_2d():
    for is_hidden in False, True:
        effect = fx.Layers(layers=[fx.Particles(dimensions=3), fx.Fire(hidden=is_hidden)])
        assert effect_traits.is_3d(effect) == is_hidden
