"""Usage: ISOKEX_PEERS=FOLDER python3 benchmarks/aarch64/cycles.py

Prints the instructions that each field kernel runs under qemu, and the cycles that llvm-mca gives
those same instructions on its models of several cores. Microsoft's follow each of ours.
"""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODELS = ["cortex-a72", "neoverse-n1", "neoverse-v2"]
ITERATIONS = 20
# llvm-mca follows no branch and charges 100 cycles for a call, so each only takes its slot.
BRANCH = re.compile(r"(?m)^\s*(b|bl|br|blr|ret|b\.\w+|cbn?z|tbn?z)\b.*")


def output(*command: str | Path, text: str = "") -> str:
    return subprocess.check_output(command, cwd=ROOT, input=text, text=True)


def figures(llvm: Path, words: list[str]) -> list[int]:
    """The count of instructions, and then the cycles of each model."""
    encoded = "\n".join(" ".join(map(hex, bytes.fromhex(word)[::-1])) for word in words)
    listing = output(llvm / "llvm-mc", "--disassemble", "--triple=aarch64", text=encoded)
    straight = BRANCH.sub("nop", listing)
    found = [len(words)]
    for model in MODELS:
        options = ["--mtriple=aarch64", f"--mcpu={model}", f"--iterations={ITERATIONS}"]
        report = output(
            llvm / "llvm-mca", *options, "--all-views=0", "--summary-view", text=straight
        )
        found.append(round(int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / ITERATIONS))
    return found


def main() -> None:
    llvm = Path(output("tools/env/install.sh", "libraries").strip(), "bin")
    lines = output("./bazelw", "run", "--config=aarch64", "//benchmarks/aarch64:kernels")
    kernels = defaultdict(list)
    for line in lines.splitlines():
        name, words = line.split("\t")
        kernels[name].append(figures(llvm, words.split()))
    print(f"{'':20}", *(f"{title:>14}" for title in ["instructions", *MODELS]))
    for name, sides in kernels.items():
        cells = (" / ".join(map(str, column)) for column in zip(*sides, strict=True))
        print(f"{name:20}", *(f"{cell:>14}" for cell in cells))


if __name__ == "__main__":
    main()
