"""Every relative link in the Markdown files, and every page that a source file names, exists."""

import re
import subprocess
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)", re.MULTILINE)
# Not the end of a longer path or of a URL.
NAMED_PAGE = re.compile(r"(?<![\w/])docs/[\w/-]+\.md(?:#[\w-]+)?")


@pytest.fixture(scope="module")
def files() -> list[Path]:
    if not (ROOT / ".git").exists():
        pytest.skip("only Git can tell the project's files from the build's")
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def anchors(markdown: str) -> set[str]:
    """As GitHub makes them from the headings."""
    seen: Counter[str] = Counter()
    for heading in re.findall(r"^#+ +(.*)", FENCED.sub("", markdown), re.MULTILINE):
        words = re.sub(r"\]\([^)]*\)", "", heading).strip().lower()
        seen[re.sub(r"[^\w -]", "", words).replace(" ", "-")] += 1
    return {f"{name}-{n}" if n else name for name, count in seen.items() for n in range(count)}


def relative_links(markdown: str) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "code", FENCED.sub("", markdown))
    links = (inline or defined for inline, defined in LINK.findall(prose))
    return [link for link in links if not re.match(r"\w+:", link)]


def resolves(link: str, page: Path) -> bool:
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    if anchor and target.suffix == ".md" and target.is_file():
        return anchor in anchors(target.read_text())
    return target.exists()


def test_every_link_in_a_page_resolves(files: list[Path]) -> None:
    broken = [
        f"{page.relative_to(ROOT)}: {link}"
        for page in files
        if page.suffix == ".md"
        for link in relative_links(page.read_text())
        if not resolves(link, page)
    ]
    assert not broken, "\n".join(broken)


def test_every_page_that_a_source_file_names_exists(files: list[Path]) -> None:
    broken = [
        f"{source.relative_to(ROOT)}: {link}"
        for source in files
        if source.suffix != ".md"
        for link in NAMED_PAGE.findall(source.read_text(errors="replace"))
        if not resolves(link, ROOT / "README.md")
    ]
    assert not broken, "\n".join(broken)


def test_the_start_page_lists_every_page() -> None:
    start = ROOT / "docs/README.md"
    listed = {start.parent / link.partition("#")[0] for link in relative_links(start.read_text())}
    assert set(start.parent.rglob("*.md")) - listed == {start}


def test_a_link_to_a_missing_page_or_heading_does_not_resolve(tmp_path: Path) -> None:
    page = tmp_path / "page.md"
    page.write_text(
        "# A farm's `jobs`\n## Limits\n## Limits\n```sh\n# Comment\n```\n"
        "[a](#a-farms-jobs) [`b`](page.md#limits-1) [c](https://example.org) `[d](code)`\n"
        "[e](#comment) [f](#limits-2) [g](gone.md)\n"
    )
    links = relative_links(page.read_text())

    assert [link for link in links if resolves(link, page)] == ["#a-farms-jobs", "page.md#limits-1"]
    assert links[2:] == ["#comment", "#limits-2", "gone.md"]
