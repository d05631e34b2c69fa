"""Makes man pages and shell completions from the programs' tables of commands and flags."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Flag:
    name: str
    value: str  # The help shows this for the value. A switch has none.
    help: str
    default: str


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    operands: str
    flags: list[Flag]


def _ask(*command: str | Path) -> Any:  # noqa: ANN401
    return json.loads(subprocess.check_output(command))


def _command(table: dict[str, Any]) -> Command:
    flags = [Flag(**flag) for flag in table["flags"]]
    return Command(table["name"], table["summary"], table["operands"], flags)


def _roff(text: str) -> str:
    return re.sub(r"(?m)^(?=[.'])", r"\\&", text.replace("\\", r"\e").replace("-", r"\-"))


def _usage(command: Command) -> str:
    flags = "[FLAG]..." if command.flags else ""
    return _roff(" ".join(filter(None, [command.name, flags, command.operands])))


def _flag_list(command: Command) -> str:
    return "".join(
        f".TP\n\\fB{_roff('--' + flag.name)}\\fR {_roff(flag.value)}\n{_roff(flag.help)}\n"
        + (f"The default is {_roff(flag.default)}.\n" if flag.default else "")
        for flag in command.flags
    )


def _page(table: dict[str, Any], version: str, see_also: str) -> str:
    program = _command(table)
    notes = _roff(table["notes"]).replace("\n\n", "\n.PP\n")
    commands = "".join(
        f".SS {program.name} {_usage(each)}\n{_roff(each.summary)}\n{_flag_list(each)}"
        for each in map(_command, table["commands"])
    )
    return (
        f'.TH {program.name.upper()} 1 "" "isokex {version}"\n'
        f".SH NAME\n{program.name} \\- {_roff(program.summary)}\n"
        f".SH SYNOPSIS\n{_usage(program)}\n.SH DESCRIPTION\n{notes}\n"
        + (f".SH COMMANDS\n{commands}" if commands else f".SH OPTIONS\n{_flag_list(program)}")
        + f".SH SEE ALSO\n.BR {see_also} (1)\n"
    )


def _choices(flag: Flag, suites: list[str]) -> list[str]:
    if flag.name == "suite":
        return suites
    return flag.value.split("|") if "|" in flag.value else []


def _bash(commands: list[Command], suites: list[str]) -> str:
    choices = {flag.name: _choices(flag, suites) for command in commands for flag in command.flags}
    values = "".join(
        f"    --{name}) words='{' '.join(each)}' ;;\n" for name, each in choices.items() if each
    )
    flags = "".join(
        f"      {command.name}) words='{' '.join('--' + flag.name for flag in command.flags)}' ;;\n"
        for command in commands
    )
    return f"""_isokex() {{
  local words=
  case $3 in
{values}  esac
  if ((COMP_CWORD == 1)); then
    words='{" ".join(command.name for command in commands)}'
  elif [[ $2 == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{flags}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _isokex isokex
"""


def _zsh(commands: list[Command], suites: list[str]) -> str:
    def spec(flag: Flag) -> str:
        choices = _choices(flag, suites)
        action = f"({' '.join(choices)})" if choices else "_files"
        return f"'--{flag.name}=:value:{action}'" if flag.value else f"--{flag.name}"

    cases = "".join(
        f"  {command.name}) _arguments {' '.join(map(spec, command.flags))} '*:file:_files' ;;\n"
        for command in commands
    )
    names = " ".join(command.name for command in commands)
    return f"""#compdef isokex
if ((CURRENT == 2)); then compadd {names}; return; fi
shift words
((CURRENT--))
case $words[1] in
{cases}esac
"""


def _fish(commands: list[Command], suites: list[str]) -> str:
    def described(text: str) -> str:
        return "-d '" + text.replace("'", r"\'") + "'"

    lines = []
    for command in commands:
        lines.append(f"-f -n __fish_use_subcommand -a {command.name} {described(command.summary)}")
        for flag in command.flags:
            choices = _choices(flag, suites)
            value = f" -x -a '{' '.join(choices)}'" if choices else " -r" * bool(flag.value)
            lines.append(
                f"-n '__fish_seen_subcommand_from {command.name}'"
                f" -l {flag.name}{value} {described(flag.help)}"
            )
    return "".join(f"complete -c isokex {line}\n" for line in lines)


def pages(programs: Path, version: str) -> dict[str, str]:
    """Returns the text of each file, by its place under a prefix."""
    isokex = _ask(programs / "isokex", "--help-json")
    isokexd = _ask(programs / "isokexd", "--help-json")
    commands = list(map(_command, isokex["commands"]))
    listed = _ask(programs / "isokex", "suites", "--json")["suites"]
    suites = [each["suite"].lower().replace("_", "-") for each in listed]
    return {
        "share/man/man1/isokex.1": _page(isokex, version, "isokexd"),
        "share/man/man1/isokexd.1": _page(isokexd, version, "isokex"),
        "share/bash-completion/completions/isokex": _bash(commands, suites),
        "share/zsh/site-functions/_isokex": _zsh(commands, suites),
        "share/fish/vendor_completions.d/isokex.fish": _fish(commands, suites),
    }
