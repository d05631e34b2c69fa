"""Usage: write_bindings.py HEADER FOLDER <DESCRIPTOR_SET_IN_JSON

Writes the part of the package that follows from key_exchange.proto and isokex.h: the classes of
operations and results, the typed methods, the enums, and the C interface for ctypes.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

Descriptor = dict[str, Any]

# A request's other fields are options, which take a keyword.
KEYS = ("private_key", "public_key", "peer_public_key")
POSITIONAL = (*KEYS, "ciphertext", "plaintext", "new_public_key")
# The repr of a result leaves out every other byte string.
PUBLIC = ("public_key", "ciphertext", "j_invariant")
# Responses with the same fields share a class. One that is not listed gets the name RpcResult.
RESULT_NAMES = {
    "private_key public_key": "KeyPair",
    "public_key": "PublicKey",
    "private_key": "PrivateKey",
    "shared_secret": "SharedSecret",
    "public_key shared_secret": "Acceptance",
    "ciphertext shared_secret": "Encapsulation",
    "ciphertext": "Ciphertext",
    "plaintext": "Plaintext",
    "valid reason detail j_invariant": "Verdict",
}
# Each type of the contract has its annotation in a request, its default, and its check.
ARGUMENTS = {
    "bool": ("bool", "False", "checks.flag"),
    "bytes": ("Bytes", 'b""', "checks.content"),
    "enum": ("str | None", "None", "checks.name"),
    "uint32": ("int", "0", "checks.count"),
    "KeyDerivation": ("KeyDerivation | Mapping[str, Any] | None", "None", "checks.derivation"),
    "PrivateKey": ("Bytes", 'b""', "checks.private_key"),
}
RESULT_TYPES = {"PrivateKey": "bytes", "enum": "str", "string": "str", "uint32": "int"}

API_IMPORTS = """from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, overload

from .. import _checks as checks
from .._client import BaseClient
from .._operation import Operation
from .._values import Bytes, Identified, KeyDerivation, Reader
"""


def type_of(field: Descriptor) -> str:
    """Returns a name such as "bytes", "enum" or "PrivateKey"."""
    if field["type"] == "TYPE_MESSAGE":
        return str(field["typeName"]).rpartition(".")[2]
    return str(field["type"]).removeprefix("TYPE_").lower()


class Header:
    """This holds the declarations of isokex.h, which keeps to a small part of C."""

    def __init__(self, text: str) -> None:
        code = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
        self.constants = {
            name: int(value) for name, value in re.findall(r"ISOKEX_(\w+) = (\d+)", code)
        }
        self.structs: dict[str, list[tuple[str, str, str]]] = {
            name: re.findall(r"(\w[\w *]*) (\w+)(?:\[(\d+)\])?;", body)
            for name, body in re.findall(r"typedef struct (\w+) {(.*?)}", code, re.DOTALL)
        }
        self.functions = re.findall(r"(?m)^(\w[\w *]*) (isokex_\w+)\((.*?)\);", code, re.DOTALL)

    def members(self, struct: str) -> list[str]:
        return [name for _, name, _ in self.structs[struct]]

    def ctype(self, declared: str) -> str:
        kind = declared.removeprefix("const ")
        if kind in ("char*", "uint8_t*"):
            return "ctypes.c_char_p"
        if kind.endswith("**") or kind[:-1] in (*self.structs, "size_t"):
            return f"ctypes.POINTER({self.ctype(kind[:-1])})"
        if kind.endswith("*") or kind == "isokex_reader":
            return "ctypes.c_void_p"
        integers = {"int32_t": "c_int32", "uint32_t": "c_uint32", "size_t": "c_size_t"}
        return (
            "None"
            if kind == "void"
            else kind
            if kind in self.structs
            else f"ctypes.{integers[kind]}"
        )

    def module(self) -> str:
        lines = ["import ctypes", f"CONSTANTS = {self.constants}"]
        for struct, members in self.structs.items():
            # Byte strings are flattened, since a nested struct costs a call a microsecond.
            pointer = "ctypes.c_void_p" if struct == "isokex_response" else "ctypes.c_char_p"
            lines += [f"class {struct}(ctypes.Structure):", "    _fields_ = ("]
            for kind, name, length in members:
                if kind == "isokex_bytes":
                    lines += [f"        ({name!r}, {pointer}), ('{name}_size', ctypes.c_size_t),"]
                else:
                    lines += [f"        ({name!r}, {self.ctype(kind)}{length and f' * {length}'}),"]
            lines += ["    )"]
        lines += ["def declare(library: ctypes.CDLL) -> None:"]
        for result, name, parameters in self.functions:
            kinds = [self.ctype(each) for each in re.findall(r"(\w[\w *]*) \w+", parameters)]
            lines += [f"    library.{name}.restype = {self.ctype(result)}"]
            lines += [f"    library.{name}.argtypes = [{', '.join(kinds)}]"]
        return "\n".join(lines)


class Contract:
    def __init__(self, file: Descriptor) -> None:
        self.file = file
        self.messages = {each["name"]: each.get("field", []) for each in file["messageType"]}
        comments = {
            tuple(place.get("path", ())): " ".join(place.get("leadingComments", "").split())
            for place in file.pop("sourceCodeInfo")["location"]
        }
        # The path leads through the fields `service` and `method` of protobuf's descriptors.
        self.summaries = {
            rpc["name"]: comments[6, 0, 2, index]
            for index, rpc in enumerate(file["service"][0]["method"])
        }
        self.rpcs = {
            type_of(slot).removesuffix("Request"): slot
            for slot in self.messages["Operation"]
            if "oneofIndex" in slot
        }

    def fields(self, message: str) -> dict[str, str]:
        return {each["name"]: type_of(each) for each in self.messages[message]}

    def check_against(self, header: Header) -> None:
        """Stops the build if local() could not pass a field on."""
        flags = [name.lower() for name in header.constants]
        inputs = [*header.members("isokex_request"), *header.members("isokex_recipient")]
        inputs += [*flags, "peer_public_key", "kdf"]
        outputs = [*header.members("isokex_response"), "valid", "detail"]
        derivation = [
            name[7:] for name in inputs if name.startswith("derive_") and name not in flags
        ]
        for message, known in {
            "KeyDerivation": derivation,
            **{f"{rpc}Request": inputs for rpc in self.rpcs},
            **{f"{rpc}Response": outputs for rpc in self.rpcs},
        }.items():
            for name in self.fields(message).keys() - known:
                sys.exit(f"{message}.{name} needs a member or a flag in library/c/isokex.h")

    def tables(self) -> str:
        enums = {
            each["name"].lower(): {
                value["name"][len(each["name"]) + 1 :]: value["number"]
                for value in each["value"][1:]
            }
            for each in self.file["enumType"]
        }
        service = f"{self.file['package']}.{self.file['service'][0]['name']}"
        return f"SERVICE = {service!r}\nENUMS = {enums}"

    def result_class(self, name: str, message: str) -> str:
        base = "(Identified)" if message.endswith("Response") else ""
        lines = ["@dataclass(frozen=True, slots=True)", f"class {name}{base}:"]
        for each in self.messages[message]:
            kind = RESULT_TYPES.get(type_of(each), type_of(each))
            if each["label"] == "LABEL_REPEATED":
                kind = f"tuple[{kind}, ...]"
            elif each["name"] == "role":
                kind += " | None"
            elif kind == "bytes" and each["name"] not in PUBLIC:
                kind += " = field(repr=False)"
            lines += [f"    {each['name']}: {kind}"]
        if "valid" in self.fields(message):
            lines += ["    def __bool__(self) -> bool:", "        return self.valid"]
        return "\n".join(lines)

    def function(self, rpc: str, name: str, result: str, body: str, *more_options: str) -> str:
        """A loaded key names its suite, so a function with a key has a form without one."""
        fields = self.fields(f"{rpc}Request")
        del fields["suite"]
        given = [f"{each}: Bytes" for each in fields if each in POSITIONAL]
        options = [
            "{}: {} = {}".format(each, *ARGUMENTS[kind][:2])
            for each, kind in fields.items()
            if each not in POSITIONAL
        ] + [*more_options]
        forms = [["suite: str", *given, "*", *options]]
        if fields.keys() & KEYS:
            forms += [[*given, "*", "suite: str | None = None", *options]]
        else:
            # A type checker wants two overloads at least.
            forms += [["*", "suite: str", *options]]
        lines = [
            f"    @overload\n    def {name}(self, {', '.join(form).rstrip('*')}) -> {result}: ..."
            for form in forms
        ]
        usage = ", ".join(re.sub(r": [^=]*?( = |$)", r"\1", each) for each in forms[0])
        summary = f"Takes ({usage.replace(' = ', '=')}). {self.summaries[rpc]}"
        lines += [f"    def {name}(self, *args: Any, **named: Any) -> {result}:"]
        return "\n".join([*lines, f"        {summary!r}", f"        {body}"])

    def operation_class(self, rpc: str, result: str) -> str:
        slot, fields = self.rpcs[rpc], self.fields(f"{rpc}Request")
        checks = ", ".join(f"{name!r}: {ARGUMENTS[kind][2]}" for name, kind in fields.items())
        return "\n".join(
            [
                f"class {rpc}(Operation[{result}]):",
                f"    {self.summaries[rpc]!r}",
                f"    name, number, result = {slot['name']!r}, {slot['number']}, {result}",
                f"    positional = {('suite', *(name for name in fields if name in POSITIONAL))}",
                f"    field_checks = {{{checks}, 'id': checks.identifier}}",
                *(
                    "    {}: {} = {}".format(name, *ARGUMENTS[kind][:2])
                    for name, kind in fields.items()
                ),
                self.function(
                    rpc,
                    "__init__",
                    "None",
                    "self._take(args, named)",
                    "id: str | int | None = None",
                ),
            ]
        )

    def api(self) -> str:
        classes = {name: self.result_class(name, name) for name in ("KeySizes", "SuiteInfo")}
        methods = [
            "    def list_suites(self) -> list[SuiteInfo]:",
            f"        {self.summaries['ListSuites']!r}",
            "        return self._open().list_suites()",
        ]
        for rpc, slot in self.rpcs.items():
            result = RESULT_NAMES.get(" ".join(self.fields(f"{rpc}Response")), f"{rpc}Result")
            classes[result] = self.result_class(result, f"{rpc}Response")
            classes[rpc] = self.operation_class(rpc, result)
            body = f"return self.run({rpc}(*args, **named))"
            more_options = []
            if rpc == "GenerateKeyPair":
                more_options = ["random: Reader | None = None"]
                body = f"return self._run_from(named.pop('random', None), {rpc}(*args, **named))"
            methods += [self.function(rpc, slot["name"], result, body, *more_options)]
        classes["Client"] = "\n".join(["class Client(BaseClient):", *methods])
        return "\n\n\n".join([API_IMPORTS, f"__all__ = {list(classes)}", *classes.values()])


def write(descriptor_set: Descriptor, header_file: Path, folder: Path) -> None:
    [file] = descriptor_set["file"]
    contract, header = Contract(file), Header(header_file.read_text("utf-8"))
    contract.check_against(header)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "contract.json").write_text(json.dumps(contract.file), "utf-8")
    for name, code in {
        "__init__": "",
        "abi": header.module(),
        "api": contract.api(),
        "tables": contract.tables(),
    }.items():
        notice = "# library/python/write_bindings.py wrote this file."
        (folder / f"{name}.py").write_text(f"{notice}\n{code}\n", "utf-8")


if __name__ == "__main__":
    write(json.load(sys.stdin), Path(sys.argv[1]), Path(sys.argv[2]))
