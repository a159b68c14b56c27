import os
import sys
from pathlib import Path

import pytest

from boundkit import InputError, files

TEXT = "# Hölder’s\nx² >= 0\n"


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace(" ", "\xa0").encode(),
    ],
)
def test_files_as_people_save_them_give_the_same_text(write, data):
    assert files.read_text(write("a file.bounds", data)) == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [(TEXT.encode("utf-16-le"), "save it as UTF-8"), (TEXT.encode("utf-16")[:-1], "damaged")],
)
def test_what_cannot_be_decoded_is_refused_with_the_cause(write, data, cause):
    with pytest.raises(InputError, match=f"a.bounds: .*{cause}"):
        files.read_text(write("a.bounds", data))


def test_a_file_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="1 MB at most"):
        files.read_text(write("a.bounds", b"x" * (2**20 + 1)))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_write_that_runs_out_of_room_leaves_the_old_file(write):
    import resource

    path, limits = write("page.html", "old"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(InputError, match=r"page\.html: not written: file too large"):
            files.write_text(path, "new" * 100)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_text(), os.listdir()) == ("old", ["page.html"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_writing_makes_folders_and_follows_a_link(write):
    Path("link").symlink_to("out/page.html")
    files.write_text(Path("link"), "é")
    assert Path("link").is_symlink()
    assert Path("out/page.html").read_bytes() == "é".encode()
