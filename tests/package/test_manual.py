"""Every block of code in the manual compiles and runs, and every link leads somewhere."""

import os
import re

import pytest
from conftest import environment_of
from pages import Reader
from snippets import BLOCK, PAGES, ROOT, snippets_of

SNIPPETS = [snippet for page in PAGES for snippet in snippets_of(page)]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


# test_install.py follows that page.
@pytest.mark.parametrize("page", [p for p in PAGES if p.stem != "install"], ids=lambda p: p.name)
def test_a_page_runs(page, prefix, tmp_path):
    Reader(tmp_path, environment_of(prefix)).follow(page)


@pytest.mark.parametrize("snippet", [s for s in SNIPPETS if s.needs], ids=str)
def test_a_block_lacks_no_required_device_and_is_skipped_visibly_for_any_other(
    snippet, prefix, tmp_path
):
    lacking = set(Reader(tmp_path, environment_of(prefix)).lacks(snippet))
    assert not lacking & set(os.environ.get("WEFT_REQUIRE_DEVICES", "").split(","))
    if lacking:
        pytest.skip(f"{snippet} needs {', '.join(sorted(lacking))}")


@each_page
def test_no_block_escapes_the_check(page):
    snippets = snippets_of(page)
    assert 2 * len(snippets) == len(re.findall(r"^ *```", page.read_text(), re.MULTILINE))
    for snippet in snippets:
        assert set(snippet.marks) <= {"before", "after", "needs", "status", "unchecked"}, snippet
        if snippet.language in ("text", "json", "wgsl", "glsl") or snippet.marks.get("unchecked"):
            continue
        if snippet.file:
            user = "cmake" if snippet.file == "CMakeLists.txt" else snippet.file
            assert any(user in other.code for other in snippets if other is not snippet), snippet
        else:
            assert snippet.language in ("cpp", "sh", "python"), f"{snippet} needs file=NAME"


def prose_of(page):
    return BLOCK.sub("", page.read_text())


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "code", prose_of(page))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in anchors, f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert listed == {page.name for page in PAGES[1:]}
