"""The code blocks of the manual. docs/architecture.md says how they are marked.

As a program, writes the C++ of every page as one source file: snippets.py OUTPUT.cpp
"""

import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"(?P<marks>(?:^ *<!--(?:(?!-->).)*-->\n+)*)"
    r"^ *```(?P<language>\w*)(?: file=(?P<file>\S+))?\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
MARK = re.compile(r"<!--\s*(\w+):(.*?)-->", re.DOTALL)
INCLUDE = re.compile(r"^ *#include .*$", re.MULTILINE)
MAIN = "int main("


@dataclass
class Snippet:
    page: Path
    line: int
    language: str
    file: str | None
    shown: str
    marks: dict[str, str]

    @property
    def code(self) -> str:
        """What is shown, with its hidden context."""
        parts = [self.marks.get("before"), self.shown, self.marks.get("after")]
        return "".join(part.rstrip("\n") + "\n" for part in parts if part)

    @property
    def needs(self) -> list[str]:
        named = self.marks.get("needs", "").replace(",", " ").split()
        return [*named, "weft._core"] if self.language == "python" else named

    def __str__(self) -> str:
        return f"{self.page.name}:{self.line}"


def snippets_of(page: Path) -> list[Snippet]:
    text = page.read_text()
    found = []
    for block in BLOCK.finditer(text):
        marks: dict[str, str] = {}
        for name, value in MARK.findall(block["marks"]):
            marks[name] = f"{marks.get(name, '')}\n{textwrap.dedent(value)}".strip()
        line = text.count("\n", 0, block.start("code")) + 1
        code = textwrap.dedent(block["code"])
        found.append(Snippet(page, line, block["language"], block["file"], code, marks))
    return found


def checked(page: Path, language: str) -> list[Snippet]:
    """The blocks that run by themselves, and not as a file that another one uses."""
    return [
        snippet
        for snippet in snippets_of(page)
        if snippet.language == language and not snippet.file and "unchecked" not in snippet.marks
    ]


def statements(snippet: Snippet) -> str:
    """C++ less its includes, so numbered that a compiler's message points at the page."""
    hidden = len(snippet.marks.get("before", "").splitlines())
    return f'#line {snippet.line - hidden} "{snippet.page}"\n{INCLUDE.sub("", snippet.code)}'


def includes(snippets: list[Snippet]) -> str:
    lines = [line for snippet in snippets for line in INCLUDE.findall(snippet.code)]
    return "\n".join(dict.fromkeys(["#include <weft/weft.hpp>", *lines])) + "\n"


def as_file(snippet: Snippet) -> str:
    if snippet.language != "cpp" or MAIN in snippet.code:
        return snippet.code
    return f"{includes([snippet])}int main() {{\n{statements(snippet)}}}\n"


def program() -> str:
    """A program that takes a page's name, and the lines of the blocks on it that are to run."""
    everything = [snippet for page in PAGES for snippet in checked(page, "cpp")]
    text = includes(everything) + "#include <set>\nstatic std::set<std::string> chosen;\n"
    calls = ""
    for number, page in enumerate(PAGES):
        body, depth = "", 0
        for snippet in checked(page, "cpp"):
            guard = f'if (chosen.contains("{snippet.line}"))'
            if MAIN in snippet.code:
                # Only the real main may leave out its last return.
                whole, _, rest = statements(snippet).rpartition("}")
                space = f"program_{number}_{snippet.line}"
                text += f"namespace {space} {{\n{whole}return 0;}}{rest}}}\n"
                body += f"{guard} if ({space}::main() != 0) return 1;\n"
            elif snippet.needs:
                body += f"{guard} {{\n{statements(snippet)}}}\n"
            else:
                body += f"{{\n{statements(snippet)}"
                depth += 1
        text += f"static int page_{number}() {{\n{body}{'}' * depth}\nreturn 0;\n}}\n"
        calls += f'if (chosen.contains("{page.name}")) return page_{number}();\n'
    text += "int main(int n, char** words) {\nchosen = {words, words + n};\n"
    return f"{text}{calls}return 2;}}\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(program())
