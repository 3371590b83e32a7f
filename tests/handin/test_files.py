import io
import os
import stat
import tracemalloc
import unicodedata
import zipfile

import pytest

from grader.handin.archives import Allowance
from grader.handin.files import open_hand_in


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def listing(path):
    with open_hand_in(path) as hand_in:
        refused = {finding.source.file: finding.values["reason"] for finding in hand_in.findings}
        return [file.name for file in hand_in.files], refused


def test_wrappers_clutter_and_inner_zips(tmp_path):
    members = {"Grupp [1]/a.m": "", "__MACOSX/._a.m": "", "Grupp [1]/.DS_Store": ""}
    (tmp_path / "g.ZIP").write_bytes(zipped(members | {"old.zip": zipped({"b\\c.m": ""})}))
    assert listing(tmp_path / "g.ZIP") == (["Grupp [1]/a.m", "old.zip/b/c.m"], {})


@pytest.mark.parametrize("encoding", ["utf-8", "cp437", "cp850", "cp1252", "decomposed"])
def test_old_encodings_of_names(encoding, tmp_path):
    name = "lösning å.m"
    raw = (
        unicodedata.normalize("NFD", name).encode()
        if encoding == "decomposed"
        else name.encode(encoding)
    )
    (tmp_path / "g.zip").write_bytes(zipped({"x" * len(raw): ""}).replace(b"x" * len(raw), raw))
    assert listing(tmp_path / "g.zip")[0] == [name]


def test_escapes_and_links_are_refused_by_name(tmp_path):
    link = zipfile.ZipInfo("link.m")
    link.external_attr = stat.S_IFLNK << 16
    (tmp_path / "g.zip").write_bytes(zipped({"../up.m": "", "/abs.m": "", link: "x", "a.m": ""}))
    (tmp_path / "out.csv").symlink_to(tmp_path / "g.zip")
    os.mkfifo(tmp_path / "pipe.txt")
    names, refused = listing(tmp_path)
    assert names == ["g.zip/a.m"]
    assert sorted(refused.values()) == ["escapes", "escapes", "link", "link", "link"]


@pytest.mark.parametrize("past", [0, 1])
def test_limits_from_both_sides(past, tmp_path):
    limits = Allowance()
    (tmp_path / "many.zip").write_bytes(zipped({f"{n}.m": "" for n in range(limits.files + past)}))
    assert list(listing(tmp_path / "many.zip")[1].values()) == ["too-many-files"] * past
    content = zipped({"a.m": ""})
    for _ in range(limits.depth - 1 + past):
        content = zipped({"in.zip": content})
    (tmp_path / "deep.zip").write_bytes(content)
    assert list(listing(tmp_path / "deep.zip")[1].values()) == ["too-deep"] * past


def test_a_bomb_is_refused_before_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        archive.writestr("a.mat", "x")
        archive.infolist()[0].file_size = Allowance().megabytes * 2**20 + 1
    assert listing(tmp_path / "g.zip") == ([], {"g.zip": "too-large"})


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_DEFLATED])
def test_a_member_that_hides_its_size_is_never_held_whole(method, tmp_path):
    script, size = b"x = 1;\n" * 5000, 100 << 20
    with zipfile.ZipFile(tmp_path / "g.zip", "w", method) as archive:
        archive.writestr("a.m", script)
        archive.writestr("bomb.txt", bytes(size))
        archive.getinfo("bomb.txt").file_size = 10
    tracemalloc.start()
    try:
        with open_hand_in(tmp_path / "g.zip") as hand_in:
            peak = tracemalloc.get_traced_memory()[1]
            assert [file.path.read_bytes() for file in hand_in.files] == [script]
            assert [finding.values["reason"] for finding in hand_in.findings] == ["damaged"]
    finally:
        tracemalloc.stop()
    assert peak < size
