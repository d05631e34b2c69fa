"""Makes man pages and shell completions from the programs' own help, so that none goes stale."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Flag:
    name: str
    value: str  # As the help shows it. Empty for a switch.
    help: str


@dataclass(frozen=True)
class Command:
    name: str
    usage: str
    summary: str
    flags: list[Flag]


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def _commands(isokex: Path) -> list[Command]:
    commands = []
    for name in re.findall(r"(?m)^  (\S+)", _output(isokex, "--help")):
        usage, summary, _, *rows = _output(isokex, name, "--help").splitlines()
        found = (re.fullmatch(r"  --(\S+) (\S*) +(.*)", row) for row in rows)
        flags = [Flag(*match.groups()) for match in found if match]
        commands.append(Command(name, usage.removeprefix("Usage: "), summary, flags))
    return commands


def _roff(text: str) -> str:
    return re.sub(r"(?m)^(?=[.'])", r"\\&", text.replace("\\", r"\e").replace("-", r"\-"))


def _page(name: str, version: str, summary: str, body: str, see_also: str) -> str:
    return (
        f'.TH {name.upper()} 1 "" "isokex {version}"\n.SH NAME\n{name} \\- {summary}\n{body}'
        f".SH SEE ALSO\n.BR {see_also} (1)\n"
    )


def _command_page(overview: str, commands: list[Command], version: str) -> str:
    introduction, _, ending = overview.split("\n\n")
    usage, _, description = introduction.removeprefix("Usage: ").partition("\n")
    body = (
        f".SH SYNOPSIS\n{_roff(usage)}\n.SH DESCRIPTION\n{_roff(description)}\n.PP\n{_roff(ending)}"
    )
    body += ".SH COMMANDS\n"
    for command in commands:
        body += f".SS {_roff(command.usage)}\n{_roff(command.summary)}\n"
        for flag in command.flags:
            body += (
                f".TP\n\\fB{_roff('--' + flag.name)}\\fR {_roff(flag.value)}\n{_roff(flag.help)}\n"
            )
    return _page("isokex", version, "key exchange, here or on a server", body, "isokexd")


def _choices(flag: Flag, suites: list[str]) -> list[str]:
    fixed = {
        "format": ["hex", "base64", "raw", "pem", "der"],
        "kind": ["public-key", "private-key", "ciphertext", "message"],
        "aead": ["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"],
        "suite": suites,
    }
    return flag.value.split("|") if "|" in flag.value else fixed.get(flag.name, [])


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
    """The text of each file, by its place under a prefix."""
    isokex = programs / "isokex"
    commands = _commands(isokex)
    rows = _output(isokex, "suites").splitlines()[1:]
    suites = [row.split()[0].lower().replace("_", "-") for row in rows]
    server = f".SH DESCRIPTION\n.nf\n{_roff(_output(programs / 'isokexd', '--help'))}.fi\n"
    return {
        "share/man/man1/isokex.1": _command_page(_output(isokex, "--help"), commands, version),
        "share/man/man1/isokexd.1": _page(
            "isokexd", version, "the key exchange server", server, "isokex"
        ),
        "share/bash-completion/completions/isokex": _bash(commands, suites),
        "share/zsh/site-functions/_isokex": _zsh(commands, suites),
        "share/fish/vendor_completions.d/isokex.fish": _fish(commands, suites),
    }
