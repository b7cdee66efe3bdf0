"""The manual's links lead somewhere, and each of its pages can be reached from the README."""

import re
import unittest

from support import REPOSITORY

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md"), REPOSITORY / "bench/README.md"]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```|^    [^\n]*", "", page.read_text())


def links(page):
    """Each link within the repository, as its file and its anchor."""
    for target in re.findall(r"\]\(([^)\s:]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = target.partition("#")
        yield ((page.parent / path).resolve() if path else page), anchor


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Manual(unittest.TestCase):
    def test_each_link_has_its_file_and_heading(self):
        broken = [
            f"{page.relative_to(REPOSITORY)}: {file.name}#{anchor}"
            for page in PAGES
            for file, anchor in links(page)
            if not file.exists() or (anchor and anchor not in anchors(file))
        ]
        self.assertEqual(broken, [])

    def test_the_readme_leads_to_each_page(self):
        reached = [REPOSITORY / "README.md"]
        for page in reached:
            reached += {file for file, _ in links(page) if file in PAGES} - set(reached)
        self.assertEqual(set(REPOSITORY.glob("docs/**/*.md")) - set(reached), set())
