"""Runs the command against a server that refuses at first. Needs Python's gRPC."""

import base64
import json
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

import grpc

from loadtest.programs import ISOKEX


class RefusesTwice(grpc.GenericRpcHandler):
    def __init__(self) -> None:
        self.sizes: list[int] = []

    def service(self, _: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler:
        return grpc.unary_unary_rpc_method_handler(self.answer)

    def answer(self, request: bytes, context: grpc.ServicerContext) -> bytes:
        self.sizes.append(len(request))
        if len(self.sizes) <= 2:
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "full")
        return b"\x0a\x00"  # In protobuf, one empty result.


class Retries(unittest.TestCase):
    def test_a_batch_of_nearly_the_largest_size_is_retried(self) -> None:
        handler = RefusesTwice()
        mock = grpc.server(ThreadPoolExecutor(1), [handler])
        port = mock.add_insecure_port("127.0.0.1:0")
        mock.start()
        self.addCleanup(mock.stop, 0)
        size = (4 << 20) - 64
        key = base64.b64encode(bytes(size)).decode()
        batch = {"operations": [{"encapsulate": {"suite": "SUITE_X_WING", "public_key": key}}]}
        command = [ISOKEX, "batch", "-", f"--server=127.0.0.1:{port}"]
        subprocess.run(command, input=json.dumps(batch), text=True, check=True)
        self.assertEqual([sent > size for sent in handler.sizes], [True] * 3)
