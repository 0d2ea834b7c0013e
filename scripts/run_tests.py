"""Run CTest in a build folder, and count the test cases inside its test programs."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

# GoogleTest repeats failed and skipped cases in its summary, but there without a time.
GOOGLE_CASE = re.compile(r"^\[ +(OK|FAILED|SKIPPED) +\] (\S+?)(?:, where .*)? \(\d+ ms\)$")
PYTEST_CASE = re.compile(r"^(PASSED|FAILED|ERROR) (\S+\.py.*)$")
PYTEST_SKIP = re.compile(r"^SKIPPED \[(\d+)\] (.*)$")
OUTPUT_LIMIT = str(1 << 28)
# Longer than any program takes under the sanitizers. One that hangs is then named.
SECONDS_LIMIT = "3600"


@dataclass
class Tally:
    """The outcomes of test cases."""

    passed: int = 0
    failed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def total(self) -> int:
        return self.passed + len(self.failed) + len(self.skipped)

    def add_output(self, program: str, output: str) -> None:
        """Count the cases that GoogleTest or pytest reported in `output`."""
        last_words = ""
        for line in output.splitlines():
            if case := GOOGLE_CASE.match(line) or PYTEST_CASE.match(line):
                if case[1] in ("OK", "PASSED"):
                    self.passed += 1
                elif case[1] == "SKIPPED":
                    self.skipped.append(f"{program}: {case[2]}: {last_words}")
                else:
                    self.failed.append(f"{program}: {case[2]}")
            elif skip := PYTEST_SKIP.match(line):
                self.skipped += [f"{program}: {skip[2]}"] * int(skip[1])
            last_words = line.strip() or last_words

    def add_program(self, program: ElementTree.Element) -> None:
        """Count one CTest entry. One that reports no cases, or dies between them, is a case."""
        name, status = program.get("name", ""), program.get("status")
        total, failures = self.total(), len(self.failed)
        self.add_output(name, program.findtext("system-out", ""))
        # CTest also calls a program that it could not start skipped.
        skip = program.find("skipped")
        unstarted = skip is not None and not skip.get("message", "").startswith(
            ("SKIP", "Disabled")
        )
        if (status == "fail" or unstarted) and len(self.failed) == failures:
            self.failed.append(f"{name}: the program failed")
        elif self.total() == total and status == "run":
            self.passed += 1
        elif self.total() == total:
            self.skipped.append(f"{name}: not run")


def run_ctest(folder: Path, tally: Tally) -> None:
    report = folder.resolve() / "ctest.xml"
    report.unlink(missing_ok=True)
    command = ["ctest", "--test-dir", str(folder), "--output-on-failure", "--no-tests=error"]
    command += ["--parallel", str(len(os.sched_getaffinity(0))), "--output-junit", str(report)]
    command += ["--test-output-size-passed", OUTPUT_LIMIT]
    command += ["--test-output-size-failed", OUTPUT_LIMIT, "--timeout", SECONDS_LIMIT]
    status = subprocess.run(command, check=False).returncode
    failures = len(tally.failed)
    if report.exists():
        for program in ElementTree.fromstring(report.read_text(errors="replace")).iter("testcase"):
            tally.add_program(program)
    if status != 0 and len(tally.failed) == failures:
        tally.failed.append(f"ctest in {folder} ended with status {status}")


def main() -> int:
    tally = Tally()
    run_ctest(Path(sys.argv[1]), tally)
    for case in dict.fromkeys(tally.skipped):
        print(f"skipped  {case}")
    for case in tally.failed:
        print(f"FAILED   {case}")
    print(f"{tally.passed} passed, {len(tally.failed)} failed, {len(tally.skipped)} skipped")
    return 1 if tally.failed else 0


if __name__ == "__main__":
    sys.exit(main())
