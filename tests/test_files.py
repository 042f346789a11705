"""Writing over a user's file."""

import os
import stat

import pytest

from pyrefx.core.atomic_write import replacing


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits and links")
def test_a_saved_file_keeps_its_permissions_and_a_link_to_it(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o640)
    assert link.is_symlink()


def test_the_old_file_stays_until_the_new_one_is_on_the_disk(tmp_path, monkeypatch):
    (path := tmp_path / "work").write_bytes(b"old")

    def fail(descriptor):
        assert os.fstat(descriptor).st_size == 5
        raise OSError("the disk has failed")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="disk"), replacing(path) as file:
        file.write(b"newer")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
