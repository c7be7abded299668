import errno
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from thousand.storage import cache, drafts, folders

ARRAYS = {"win": np.linspace(0, 1, 12).reshape(3, 4), "passes": np.array(55)}


def is_whole(found):
    return found.keys() == ARRAYS.keys() and all(
        np.array_equal(found[name], array) and found[name].dtype == array.dtype
        for name, array in ARRAYS.items()
    )


def test_arrays_come_back_under_their_own_key_alone(tmp_path):
    assert cache.load("solution", "a") is None
    assert cache.store("solution", "a", ARRAYS)
    assert is_whole(cache.load("solution", "a"))
    assert cache.load("solution", "b") is cache.load("card", "a") is None
    assert len(list((tmp_path / "home" / "cache").iterdir())) == 1


def test_no_damage_gives_other_numbers():
    cache.store("solution", "a", ARRAYS)
    (path,) = folders.cache().iterdir()
    content = path.read_bytes()
    for place, byte in enumerate(content):
        path.write_bytes(content[:place] + bytes([byte ^ 1]) + content[place + 1 :])
        found = cache.load("solution", "a")
        assert found is None or is_whole(found)  # a date in the zip file may change
        path.write_bytes(content[:place])
        assert cache.load("solution", "a") is None
    assert cache.store("solution", "a", ARRAYS)
    assert is_whole(cache.load("solution", "a"))


def test_a_large_array_whose_shape_has_shrunk_is_refused():
    cache.store("solution", "a", {"win": np.zeros(90_000)})
    (path,) = folders.cache().iterdir()
    path.write_bytes(path.read_bytes().replace(b"(90000,)", b"(10000,)"))
    assert cache.load("solution", "a") is None


def test_a_file_under_another_name_is_refused():
    cache.store("solution", "a", ARRAYS)
    (first,) = folders.cache().iterdir()
    cache.store("solution", "b", ARRAYS)
    (second,) = set(folders.cache().iterdir()) - {first}
    first.replace(second)
    assert cache.load("solution", "b") is None


def test_a_pickle_is_never_read():
    cache.store("solution", "a", {"win": [1]})
    (path,) = folders.cache().iterdir()
    with zipfile.ZipFile(path) as archive:
        seal = archive.comment
    np.savez(path, win=np.array([{}]))
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = seal
    assert cache.load("solution", "a") is None


def test_what_was_used_longest_ago_is_dropped(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 20_000)
    for age, kind in enumerate("ab"):
        cache.store(kind, "key", {"win": np.zeros(1000)})
        os.utime(next(folders.cache().glob(f"{kind}-*")), (age, age))
    (folders.cache() / "mine.npz").write_bytes(bytes(30_000))
    cache.load("a", "key")
    cache.store("c", "key", {"win": np.zeros(1000)})
    assert sorted(path.name[0] for path in folders.cache().iterdir()) == ["a", "c", "m"]
    assert not cache.store("d", "key", {"win": np.zeros(3000)})


def test_writers_at_once_never_show_half_a_file():
    def work(number):
        assert cache.store("solution", "a", {"win": np.full(50_000, number)})
        return len(set(cache.load("solution", "a")["win"].tolist()))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(16))) == {1}


def test_a_full_disk_leaves_nothing_behind(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert not cache.store("solution", "a", ARRAYS)
    assert list(folders.cache().iterdir()) == []


def test_a_home_that_cannot_be_written(tmp_path):
    (tmp_path / "home").write_text("")
    assert not cache.store("solution", "a", ARRAYS)
    assert cache.load("solution", "a") is None


@pytest.mark.parametrize(("folder", "end"), [(folders.home, "x"), (folders.cache, "x/cache")])
def test_a_tilde_in_the_home_is_expanded(tmp_path, monkeypatch, folder, end):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("THOUSAND_HOME", "~/x")
    assert folder() == tmp_path / end


def test_a_draft_is_cleared_once_it_is_stale_or_its_writer_has_died():
    folders.cache().mkdir(parents=True)
    live, stale = (drafts._new_draft_path(folders.cache() / "x") for _ in range(2))
    dead = live.with_name(live.name.replace(f"-{os.getpid()}.", "-999999999."))
    for draft in (live, stale, dead):
        draft.touch()
    os.utime(stale, (0, 0))
    cache.store("solution", "a", ARRAYS)
    assert list(folders.cache().glob(".*")) == [live]
