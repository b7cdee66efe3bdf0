"""Runs `refscope serve` on loopback, and reads its pages as a browser without JavaScript would."""

from __future__ import annotations

import http.client
import signal
import subprocess
from collections.abc import Iterator
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from support import HANG_SECONDS, REFSCOPE, Project, environment


class Element:
    def __init__(self, tag: str, attributes: dict[str, str | None]) -> None:
        self.tag = tag
        self.attributes = attributes
        self.classes = (attributes.get("class") or "").split()
        self.children: list[Element | str] = []

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def descendants(self) -> Iterator[Element]:
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.descendants()

    def all(self, selector: str) -> list[Element]:
        """The descendants that a selector names: TAG, .CLASS or #ID."""
        return [
            element
            for element in self.descendants()
            if selector in (element.tag, f"#{element.attributes.get('id')}")
            or (selector[0] == "." and selector[1:] in element.classes)
        ]

    def one(self, selector: str) -> Element:
        found = self.all(selector)
        assert len(found) == 1, f"{len(found)} elements are {selector}"
        return found[0]

    def link(self, text: str) -> Element:
        """The first link with exactly this text."""
        found = [a for a in self.all("a") if a.text == text and "href" in a.attributes]
        assert found, f"no link reads {text!r} in {self.text!r}"
        return found[0]


class TreeBuilder(HTMLParser):
    """Stricter than a browser: every element must be closed, and in order."""

    def __init__(self, root: Element) -> None:
        super().__init__()
        self.open = [root]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = Element(tag, dict(attrs))
        self.open[-1].children.append(element)
        if tag not in ("meta", "link", "input", "wbr"):
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        innermost = self.open.pop().tag
        assert innermost == tag, f"</{tag}> closes <{innermost}>"

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


class Page(Element):
    def __init__(self, url: str, method: str = "GET", **headers: str) -> None:
        super().__init__("document", {})
        self.url = url
        parts = urlsplit(url)
        connection = http.client.HTTPConnection(parts.netloc, timeout=HANG_SECONDS)
        try:
            target = parts.path + (f"?{parts.query}" if parts.query else "")
            connection.request(method, target, headers=headers)
            response = connection.getresponse()
            self.status, self.headers, self.body = response.status, response.msg, response.read()
        finally:
            connection.close()
        if self.headers.get_content_type() == "text/html":
            TreeBuilder(self).feed(self.body.decode("utf-8"))

    def follow(self, link: Element) -> Page:
        page = Page(urljoin(self.url, link.attributes["href"]))
        assert page.status == 200, f"{page.url} gives {page.status}"
        return page

    def line(self, number: int) -> Element:
        return self.one(f"#L{number}")

    def source(self, number: int) -> str:
        """The text of a line, without its number and its line end."""
        return self.line(number).text.removeprefix(str(number)).removesuffix("\n")

    def click(self, number: int, text: str) -> Page:
        return self.follow(self.line(number).link(text))

    @property
    def landing(self) -> str:
        """Where a link has led, as FILE:LINE. The line must be on the page."""
        anchor = self.one(f"#{urlsplit(self.url).fragment}")
        return f"{self.one('h1').text}:{anchor.all('a')[0].text}"

    def listed(self, section: str) -> list[tuple[str, list[str]]]:
        """Each file of a list, with its rows as "LINE TEXT"."""
        listing = self.one(f"#{section}")
        return [
            (heading.text, [row.text for row in rows.all(".line")])
            for heading, rows in zip(listing.all("h3"), listing.all("ul"))
        ]


class Server:
    def __init__(self, project: Project, *options: str) -> None:
        self.process = subprocess.Popen(
            [REFSCOPE, "serve", "--listen", "127.0.0.1:0", *options],
            cwd=project.root,
            env=environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout
        with self.process.stdout as output:
            self.url = output.readline().rstrip("\n")
        assert self.url, f"refscope serve exited with {self.process.wait()}"

    def get(self, path: str, method: str = "GET", **headers: str) -> Page:
        """`path` is from the server's URL, which ends with a slash."""
        return Page(self.url + path, method, **headers)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        """Fails unless the server ends cleanly, which under a sanitizer means without a leak."""
        self.process.send_signal(how)
        status = self.process.wait(HANG_SECONDS)
        assert status == 0, f"refscope serve exited with {status}"
