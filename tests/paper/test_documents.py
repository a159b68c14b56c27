import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

from boundkit.errors import InputError
from boundkit.paper.blocks import Begin, Formula, Unread
from boundkit.paper.documents import main_files, read, read_all


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Path(next(iter(files)))


def seen(document):
    """Each formula's text, and the kind of each thing that was not read."""
    blocks = (block for block in document.blocks if isinstance(block, Formula | Unread))
    return [block.text if isinstance(block, Formula) else block.kind for block in blocks]


def whole(body, preamble=""):
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}{body}\\end{{document}}"


@pytest.mark.parametrize(
    "command",
    [
        r"\input{parts/one}",
        r"\input parts/one.tex ",
        r"\def\d{parts}\include{\d/one}",
        r"\import*{parts/}{one}",
        r"\subfile{parts/one}",
        r"\InputIfFileExists{parts/one}{}{}\InputIfFileExists{absent}{}{}",
    ],
)
def test_the_relatives_of_input(command):
    files = {
        "main.tex": command + "$c$",
        "parts/one.tex": r"$a$\input{two}",
        "parts/two.tex": "$b$",
    }
    document = read(save(files))
    assert seen(document) == ["a", "b", "c"]
    assert document.files == tuple(map(Path, files))


def test_a_class_and_its_packages_give_macros_and_no_text():
    files = {
        "main.tex": r"\documentclass{mine}\begin{document}\small\[\e\K\]\end{document}",
        "mine.cls": r"\RequirePackage{more}\def\e{\eta}\def\[{$$}\def\small{\@size} $x$ {",
        "more.sty": r"\ifx\loaded\undefined\else\endinput\fi\def\K{2}\endinput\def\K{3}",
    }
    assert seen(read(save(files))) == [r"\eta2"]


def test_what_cannot_be_taken_in_is_reported():
    files = {
        "paper/main.tex": r"\input{absent}\input{../secret}\input{link}\input{binary}\input{main}"
        r"\usepackage{../secret}\input{.git/config}\input{glyphtounicode}$a$",
        "paper/binary.tex": b"\0\1\2",
        "paper/.git/config": "$s$",
        "secret.tex": "$s$",
    }
    main = save(files)
    Path("paper/link.tex").symlink_to("../secret.tex")
    faults = ["missing", "outside", "outside", "undecodable", "limit", "outside", "outside"]
    assert seen(read(main)) == [*faults, "a"]
    assert seen(read(main, Path()))[1:3] == ["s", "s"]
    with pytest.raises(InputError, match="outside the root"):
        read(Path("paper/link.tex"))


def test_files_are_limited_in_depth_and_number(monkeypatch):
    chain = save({f"{n}.tex": rf"\input{{{n + 1}}}" for n in range(30)})
    assert seen(read(chain)) == ["limit"]
    monkeypatch.setattr("boundkit.paper.tex.includes.MAX_INPUTS", 3)
    assert seen(read(save({"m.tex": r"\input{a}" * 9, "a.tex": "$a$"}))) == ["a", "a", "limit"]


BOOK = {
    "main.tex": whole(r"$m$\input{c/one}\subfile{c/two}$n$", r"\input{macros}"),
    "macros.tex": r"\def\K{2}\newtheorem{t}{Theorem}",
    "c/one.tex": "% !TEX root = ../main.tex\n\\begin{t}$a\\K$\\end{t}",
    "c/two.tex": r"\documentclass[../main]{subfiles}\begin{document}\begin{t}$b\K$\end{t}"
    r"\end{document} $x$",
    "c/draft.tex": "%!TeX root=../main\n$d\\K$",
}


def test_a_chapter_has_the_macros_and_the_numbers_of_its_main_file():
    assert seen(read(save(BOOK))) == ["m", "a2", "b2", "n"]
    one, two, draft = (read(Path(f"c/{name}.tex"), Path()) for name in ("one", "two", "draft"))
    assert [seen(one), seen(two), seen(draft)] == [["a2"], ["b2"], ["d2"]]
    assert [block.number for block in two.blocks if isinstance(block, Begin)] == ["2"]
    assert two.files == (Path("main.tex"), Path("macros.tex"), Path("c/two.tex"))
    assert seen(read(Path("c/one.tex"))) == ["outside", r"a\K"]


def test_a_chapter_is_read_once_through_its_main_file():
    save(BOOK | {"bad.tex": b"\0\1\2", "a.tex": "$a$", "b.tex": r"\input{a}"})
    mains = main_files(sorted(Path().rglob("*.tex")), Path())
    assert mains == [Path(name) for name in ("b.tex", "bad.tex", "c/draft.tex", "main.tex")]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def tarred(files, links=()):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("p.zip", zipped),
        ("p.tar", tarred),
        ("p.tar.gz", lambda files: gzip.compress(tarred(files))),
        ("unpacked-by-a-browser.tar.gz", tarred),
    ],
)
def test_an_archive_is_read_through_its_main_file(name, pack):
    others = {"letter.tex": whole("Dear editor"), "__MACOSX/._main.tex": "\0\5", "a.png": "\0"}
    document = read(save({name: pack(BOOK | others)}))
    assert seen(document) == ["m", "a2", "b2", "n"]
    formula = [block for block in document.blocks if isinstance(block, Formula)][1]
    assert str(formula.place) == f"{Path(name, 'c/one.tex')}:2:10"
    assert list(Path().iterdir()) == [Path(name)] == [document.files[-1]]


def test_a_paper_of_one_file_is_only_gzipped():
    document = read(save({"2401.00001v1.gz": gzip.compress(whole("$a$").encode())}))
    assert (seen(document), document.files[0].name) == (["a"], "2401.00001v1.tex")


def test_a_supplement_is_not_passed_over():
    path = save({"p.zip": zipped({"a.tex": whole(r"\[s\]"), "b.tex": whole("$a$ and $b$")})})
    assert [seen(document) for document in read_all(path)] == [["a", "b"], ["s"]]
    assert seen(read(path)) == ["a", "b", "limit"]


def test_no_path_or_link_leaves_an_archive():
    secret = save({"secret.tex": "$s$"}).resolve()
    body = rf"\input{{../secret}}\input{{{secret}}}\input{{link}}\input{{up/secret}}"
    files = {"main.tex": whole(body), "../secret.tex": "$t$"}
    path = save({"p.tar": tarred(files, [("link.tex", str(secret)), ("up", "..")])})
    assert seen(read(path)) == ["outside"] * 4


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a zip, tar or gzip"),
        (zipped(BOOK)[:200], "damaged"),
        (gzip.compress(tarred({"a.tex": "a"}))[:40], "damaged"),
        (gzip.compress(b"%PDF-1.5"), "PDF"),
        (zipped({"a.png": "x"}), "no LaTeX"),
        (gzip.compress(b" " * 2**21), "1 MB at most"),
        (zipped({"a.tex": " " * 2**21}), "1 MB at most"),
        (zipped({f"{n}.tex": "" for n in range(11)}), "10 files at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_with_the_cause(data, cause, monkeypatch):
    monkeypatch.setattr("boundkit.paper.archives.MAX_ARCHIVE_BYTES", 2**20)
    monkeypatch.setattr("boundkit.paper.archives.MAX_MEMBERS", 10)
    with pytest.raises(InputError, match=cause):
        read(save({"p.gz": data}))
