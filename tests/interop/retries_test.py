"""Runs the command and the Python example against a server that refuses at first."""

import base64
import json
import runpy
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor

import grpc

from loadtest.programs import ISOKEX, ROOT


class RefusesAtFirst(grpc.GenericRpcHandler):
    def __init__(self, refusals: int) -> None:
        self.refusals = refusals
        self.sizes: list[int] = []

    def service(self, _: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler:
        return grpc.unary_unary_rpc_method_handler(self.answer)

    def answer(self, request: bytes, context: grpc.ServicerContext) -> bytes:
        self.sizes.append(len(request))
        if len(self.sizes) <= self.refusals:
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "full")
        return b"\x0a\x00"  # In protobuf, one empty result.


class Retries(unittest.TestCase):
    def serve(self, handler: RefusesAtFirst) -> int:
        mock = grpc.server(ThreadPoolExecutor(1), [handler])
        port = mock.add_insecure_port("127.0.0.1:0")
        mock.start()
        self.addCleanup(mock.stop, 0)
        return port

    def test_the_example_retries_more_often_than_grpc_would(self) -> None:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        outputs = [f"--python_out={folder}", f"--grpc_python_out={folder}"]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", *outputs]
        subprocess.run([*protoc, "isokex/v1/key_exchange.proto"], cwd=ROOT, check=True)
        sys.path.append(folder)
        example = runpy.run_path(ROOT / "examples/python/exchange.py")
        handler = RefusesAtFirst(8)
        with example["connect"](f"127.0.0.1:{self.serve(handler)}") as channel:
            channel.unary_unary("/isokex.v1.KeyExchangeService/Batch")(b"", timeout=120)
        self.assertEqual(len(handler.sizes), 9)

    def test_a_batch_of_nearly_the_largest_size_is_retried(self) -> None:
        handler = RefusesAtFirst(2)
        port = self.serve(handler)
        size = (4 << 20) - 64
        key = base64.b64encode(bytes(size)).decode()
        batch = {"operations": [{"encapsulate": {"suite": "SUITE_X_WING", "public_key": key}}]}
        command = [ISOKEX, "batch", "-", f"--server=127.0.0.1:{port}"]
        subprocess.run(command, input=json.dumps(batch), text=True, check=True)
        self.assertEqual([sent > size for sent in handler.sizes], [True] * 3)
