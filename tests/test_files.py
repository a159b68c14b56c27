import os
import random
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


def test_formulas_do_not_make_one_encoding_pass_for_another():
    """The library's own scores take a tenth of such files in UTF-8 for Windows-1252."""
    chosen = random.Random(0)
    for encoding, signs in [("utf-8", "≤≥√πδε²·×−∑é"), ("cp1252", "²·×é½±")]:
        for _ in range(100):
            text = "".join(chosen.choices([*(f"{s} " for s in signs), *"x+(1)\n"], k=30))
            assert files.decode(text.encode(encoding), "a.tex") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (TEXT.encode("utf-16-le"), ": this is not text in UTF-8"),
        (TEXT.encode("utf-16")[:-1], ": this is not text in UTF-8"),
        (b"# \x81\n", ": this is not text in UTF-8"),
        (b"# caf\xe9\n\n" + "3 ≤ 2".encode(), ":3: this line is in UTF-8, but"),
        (b"# caf\xe9\n" + "δ < 2".encode(), ":2: this line is in UTF-8, but"),
    ],
)
def test_what_cannot_be_decoded_is_refused_with_the_cause(write, data, cause):
    with pytest.raises(InputError, match=f"a.bounds{cause}"):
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


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(write, mode):
    path = write("page.html", "old")
    path.chmod(mode)
    files.write_text(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)
