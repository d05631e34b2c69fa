"""Reads the command line, and makes a client, a move and the wishes for a layout of it."""

import argparse
import os
import re
from collections.abc import Iterable
from typing import Any, Literal

from .._generated import api
from .._key_files import load_key
from .._local import local
from .._remote import connect
from .._values import IsokexError, Key, KeyDerivation
from . import Refusal
from .layout import Wishes
from .mover import Move

_SIDES = ("old", "new")
_OF_CONNECT = "tls tls_ca tls_cert tls_key tls_server_name allow_plaintext token_file".split()  # noqa: SIM905
_OF_TRACED = ("traceparent", "request_id")
_OF_LOCAL = ("keyring", "keyring_command", "caller")
_MOST_JOBS = 256


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "isokex-migrate",
        usage="%(prog)s TABLE --column NAME_OR_NUMBER --private-key OLD --to NEW.pub --out FILE",
        description="Copies a table in CSV, and adds two columns: each row's ciphertext for a new"
        " key, and an error. No plaintext leaves the library or the server.",
        epilog="The exit code is 0 if no row failed, 1 if one did or a key was refused, 2 for a"
        " usage error, and 3 if the server gave no answer.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("table", metavar="TABLE", help="The table, which is never changed.")
    add(
        "--column",
        required=True,
        type=_column,
        metavar="NAME_OR_NUMBER",
        help="The column of the ciphertexts. The first has the number 1.",
    )
    add("--private-key", required=True, metavar="FILE", help="The old key, raw or sealed.")
    add("--to", required=True, metavar="FILE", help="The new public key.")
    add("--out", required=True, metavar="FILE", help="A new file for the new table.")
    add("--resume", action="store_true", help="Finish the job that --out was started for.")
    add("--suite", metavar="NAME", help="The old key's suite, if its file does not say.")
    add("--new-suite", metavar="NAME", help="The new key's suite, if its file does not say.")
    add(
        "--jobs",
        type=_positive,
        metavar="N",
        help="Threads; by default one for each core, or four calls to a server.",
    )

    add = parser.add_argument_group("the table").add_argument
    add(
        "--separator",
        type=_separator,
        metavar="CHARACTER",
        help="One character, or 'tab'. By default it is found among , ; | and the tab.",
    )
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="Whether the table has a header. By default its first lines tell.",
    )
    add("--no-quotes", action="store_true", help="A quote is a character like any other.")
    add("--allow-empty", action="store_true", help="A row with no ciphertext is no failure.")

    group = parser.add_argument_group(
        "the messages",
        "Each of these describes the old messages and the new ones. With old- or new- before its"
        " name, as in --new-aead, it describes only those. A SIKE ciphertext has none of them.",
    )
    for side in ("", "old-", "new-"):
        for field in ("info", "aad"):
            choice = group.add_mutually_exclusive_group()
            for end, kind, text in [
                ("", os.fsencode, f"HPKE's {field}; by default none."),
                ("-hex", _hex, f"Bytes in place of --{field}."),
            ]:
                choice.add_argument(
                    f"--{side}{field}{end}",
                    dest=f"{side}{field}".replace("-", "_"),
                    type=kind,
                    metavar="HEX" if end else "TEXT",
                    help=argparse.SUPPRESS if side else text,
                )
        for name, value, text in [
            (
                "aad-column",
                "NAME_OR_NUMBER",
                "The aad is this cell's text, which binds each message to its row.",
            ),
            ("aead", "NAME", "aes-256-gcm (the default), aes-128-gcm or chacha20-poly1305."),
            ("kdf", "NAME", "hkdf-sha256 (the default), hkdf-sha384 or hkdf-sha512."),
        ]:
            group.add_argument(
                f"--{side}{name}",
                type=_column if name == "aad-column" else str,
                metavar=value,
                help=argparse.SUPPRESS if side else text,
            )

    add = parser.add_argument_group(
        "SIKE's secrets", "With any of these, the new message holds the secret's HKDF-SHA256."
    ).add_argument
    add("--derive-length", type=_positive, metavar="N", help="Its bytes; 32 by default.")
    for field in ("salt", "info"):
        add(f"--derive-{field}", type=os.fsencode, metavar="TEXT", help=f"HKDF's {field}.")
        add(
            f"--derive-{field}-hex",
            dest=f"derive_{field}",
            type=_hex,
            metavar="HEX",
            help=f"Bytes in place of --derive-{field}.",
        )

    add = parser.add_argument_group("a sealed key, in this process").add_argument
    add("--keyring", metavar="FILE", help="The keyring that opens it.")
    add("--keyring-command", metavar="COMMAND", help="A program that prints the keyring.")
    add("--caller", metavar="NAME", help="The caller whose key it is.")

    add = parser.add_argument_group("on a server").add_argument
    add("--server", metavar="HOST:PORT", help="Call this server, or the one at unix:PATH.")
    add("--tls", action="store_true", default=None, help="Use TLS with the usual authorities.")
    add("--tls-ca", metavar="FILE", help="Use TLS with these authorities.")
    add("--tls-cert", metavar="FILE", help="The client's certificate.")
    add("--tls-key", metavar="FILE", help="The key of --tls-cert.")
    add("--tls-server-name", metavar="NAME", help="The name to expect of the server.")
    add(
        "--allow-plaintext",
        action="store_true",
        default=None,
        help="Leave this machine without TLS.",
    )
    add("--token-file", metavar="FILE", help="Send the bearer token in this file.")
    add("--traceparent", metavar="VALUE", help="Send this W3C trace context with each call.")
    add("--request-id", metavar="ID", help="Send this as x-request-id.")
    add("--timeout-seconds", type=_positive, metavar="N", help="For each call; 30 by default.")
    return parser.parse_args(words)


def open_client(flags: argparse.Namespace) -> api.Client:
    of_server = (*_OF_CONNECT, *_OF_TRACED, "timeout_seconds")
    for name in _given(flags, of_server if flags.server is None else _OF_LOCAL):
        verdict = "needs --server" if flags.server is None else "is not for --server"
        raise Refusal(f"{_flag(name)} {verdict}")
    if flags.server is None:
        if list(_given(flags, _OF_LOCAL)) == ["caller"]:
            raise Refusal("--caller needs --keyring or --keyring-command")
        return local(**_given(flags, _OF_LOCAL))
    options = _given(flags, _OF_CONNECT)
    if flags.timeout_seconds is not None:
        options["timeout"] = flags.timeout_seconds
    try:
        return connect(flags.server, **options).traced(**_given(flags, _OF_TRACED))
    except (ValueError, OSError) as error:
        # The library's messages name its arguments, which are flags here.
        names = re.compile(rf"\b({'|'.join(of_server)})\b(=True)?")
        message = error.strerror if isinstance(error, OSError) else error
        if isinstance(error, OSError) and error.filename is not None:
            message = f"a file of the TLS flags: {message}"
        raise Refusal(names.sub(lambda match: _flag(match[1]), str(message))) from None


def count_of_threads(flags: argparse.Namespace) -> int:
    # The spare thread computes while another waits for the GIL.
    usual = len(os.sched_getaffinity(0)) + 1 if flags.server is None else 4
    return min(flags.jobs or usual, _MOST_JOBS)


def plan(flags: argparse.Namespace) -> tuple[Move, Wishes]:
    old = _load(flags.private_key, flags.suite, "private", "--private-key")
    new = _load(flags.to, flags.new_suite, "public", "--to")
    with local() as client:
        [offered] = (each.operations for each in client.list_suites() if each.suite == old.suite)
        if "Reencrypt" not in offered:
            raise Refusal(f"--private-key is a key of {old.suite}, which has no ciphertexts")
        is_hpke = "Decrypt" in offered
        messages = {side: _messages_of(flags, side) for side in _SIDES}
        if not is_hpke:
            for name in _given(flags, [f"old_{name}" for name in messages["old"]]):
                raise Refusal(f"{_flag(name)}: a ciphertext of {old.suite} has no such thing")
            messages["old"] = {}
        columns = {side: messages[side].pop("aad_column", None) for side in _SIDES}
        try:
            # A fault of the new key would otherwise be laid to each row.
            client.encrypt(new, b"", **messages["new"])
        except IsokexError as error:
            raise Refusal(f"nothing can be encrypted to --to with these flags: {error}") from None

    derivation = _given(flags, ("derive_length", "derive_salt", "derive_info"))
    if derivation and is_hpke:
        raise Refusal(f"{_flag(next(iter(derivation)))} is only for SIKE's ciphertexts")
    fields = messages["old"] | {f"new_{name}": value for name, value in messages["new"].items()}
    if derivation:
        parts = {name.removeprefix("derive_"): value for name, value in derivation.items()}
        fields["derive"] = KeyDerivation(**parts)
    aad_columns = set(columns.values()) - {None}
    if len(aad_columns) > 1:
        raise Refusal("the old and the new messages cannot be bound to different columns")
    bound = [
        name for side, name in [("old", "aad"), ("new", "new_aad")] if columns[side] is not None
    ]
    operation = api.Reencrypt(private_key=old, ciphertext=b"", new_public_key=new, **fields)
    return Move(operation, tuple(bound), flags.allow_empty), Wishes(
        flags.column,
        next(iter(aad_columns), None),
        flags.separator,
        not flags.no_quotes,
        flags.header,
    )


def _messages_of(flags: argparse.Namespace, side: str) -> dict[str, Any]:
    """Returns the fields that are given for one side. Its own flags override the shared ones."""
    fields: dict[str, Any] = {}
    for names in [("info",), ("aad", "aad_column"), ("aead",), ("kdf",)]:
        given = _given(flags, [f"{side}_{name}" for name in names]) or _given(flags, names)
        if len(given) > 1:
            raise Refusal(f"give {' or '.join(map(_flag, given))}, not both")
        fields |= {name.removeprefix(f"{side}_"): value for name, value in given.items()}
    return fields


def _load(path: str, suite: str | None, half: Literal["public", "private"], flag: str) -> Key:
    try:
        return load_key(path, suite=suite, half=half)
    except IsokexError as error:
        if error.code == "UNIMPLEMENTED":
            raise Refusal(error.message) from None
        suite_flag = "--suite" if half == "private" else "--new-suite"
        message = re.sub(r"^suite\b", suite_flag, error.message)
        raise Refusal(f"{flag}: {message}") from None


def _given(flags: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(flags, name) for name in names if getattr(flags, name) is not None}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _positive(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) == 0:
        raise argparse.ArgumentTypeError("it takes a whole number from 1")
    return int(text)


def _column(text: str) -> str | int:
    if not text.strip():
        raise argparse.ArgumentTypeError("it takes a name or a number")
    return _positive(text) - 1 if re.fullmatch(r"-?[0-9]+", text) else text


def _hex(text: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise argparse.ArgumentTypeError("it takes pairs of hex digits") from None


def _separator(text: str) -> str:
    text = "\t" if text in ("tab", "\\t") else text
    if not re.fullmatch(r'[^\w+/="\\\r\n\0\x80-\U0010ffff-]', text):
        raise argparse.ArgumentTypeError("it takes one ASCII character that no ciphertext has")
    return text
