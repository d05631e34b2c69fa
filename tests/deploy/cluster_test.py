"""Runs the chart on a one-node cluster, and the Compose file under Docker. cluster.sh starts it."""

import contextlib
import json
import os
import subprocess
import tempfile
import threading
import time
import unittest
from collections import Counter
from pathlib import Path

import grpc

from loadtest.certificates import self_signed
from loadtest.processes import Process
from loadtest.programs import ISOKEX, ROOT, pinned
from tests.deploy.api_server import WithApiServer

IMAGE = os.environ["ISOKEX_IMAGE"]
NAME = "isokex.default.svc"
GENERATE_SEALED_X_WING = b"\x08\x13\x20\x01"
POLICY = {"callers": [{"name": "billing", "certificates": ["client"]}]}
RETRIES = {
    "maxAttempts": 4,
    "initialBackoff": "0.05s",
    "maxBackoff": "1s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE"],
}
SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [{"name": [{}], "retryPolicy": RETRIES}],
}
CONTAINERD = """version = 2
root = "{folder}/containerd"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  restrict_oom_score_adj = true
  containerd.snapshotter = "native"
  cni = {{ bin_dir = "/usr/lib/cni", conf_dir = "{folder}/cni" }}
"""
BRIDGE = {
    "type": "bridge",
    "bridge": "pods",
    "isGateway": True,
    "ipam": {"type": "host-local", "subnet": "10.88.0.0/24", "dataDir": "/run/ipam"},
}
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "containerRuntimeEndpoint": "unix:///run/containerd/containerd.sock",
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    "evictionHard": {"nodefs.available": "0%"},
    "failSwapOn": False,
    "imageGCHighThresholdPercent": 100,
}


def shell(script: str, folder: Path) -> None:
    subprocess.run(["bash", "-ec", script], cwd=folder, check=True, stdout=subprocess.DEVNULL)


class Cluster(WithApiServer):
    def start_node(self) -> None:
        folder, config = self.folder, f"--kubeconfig={self.folder}/config"
        (folder / "cni").mkdir()
        (folder / "cni/pods.conf").write_text(
            json.dumps({"cniVersion": "0.4.0", "name": "pods"} | BRIDGE)
        )
        (folder / "containerd.toml").write_text(CONTAINERD.format(folder=folder))
        (folder / "kubelet.json").write_text(json.dumps(KUBELET))
        containerd = self.enterContext(
            Process(["containerd", f"--config={folder}/containerd.toml"])
        )
        containerd.wait_until(lambda: "successfully booted" in containerd.output(), "start")
        shell(
            f"""ip link add pods type bridge
            ip address add 10.88.0.1/24 dev pods; ip link set pods up
            echo 'int pause(void); int main(void) {{ pause(); }}' | gcc -static -xc - -o pause
            printf 'FROM scratch\\nCOPY pause /\\nENTRYPOINT ["/pause"]' >Containerfile
            store="--root=$PWD/images --runroot=/run/images --storage-driver=vfs"
            buildah $store bud --quiet --isolation=chroot -t pause:1
            buildah $store push --quiet pause:1 docker-archive:pause.tar:localhost/pause:1
            for image in pause.tar {IMAGE}; do
              ctr -n k8s.io images import --snapshotter=native $image
            done""",
            folder,
        )
        kubelet = [
            pinned("node", "kubelet"),
            config,
            f"--config={folder}/kubelet.json",
            "--node-ip=10.88.0.1",
            "--hostname-override=node",
        ]
        alone = [config, "--leader-elect=false", "--secure-port=0"]
        for command in [
            [pinned("shipping", "kube-controller-manager"), *alone],
            [pinned("shipping", "kube-scheduler"), *alone],
            [*kubelet, "--root-dir=/run/kubelet", "--cert-dir=/run/kubelet"],
        ]:
            process = self.enterContext(Process(command))
        ready = ["wait", "--for=condition=Ready", "node/node"]
        process.wait_until(lambda: self.tool("kubectl", *ready).returncode == 0, "join")
        self.addCleanup(
            self.tool, "kubectl", "delete", "deployment", "isokex", "--cascade=foreground"
        )

    def publish_ready_pods(self) -> list[str]:
        """Stands in for the cluster's DNS."""
        slices = json.loads(self.succeed("kubectl", "get", "endpointslices", "-o=json"))["items"]
        ready = [
            each["addresses"][0]
            for item in slices
            for each in item["endpoints"] or []
            if each["conditions"]["ready"]
        ]
        with Path("/etc/hosts").open("r+") as hosts:
            hosts.write("".join(f"{address} {NAME}\n" for address in ready).ljust(1000, "\n"))
        return ready

    def test_a_rolling_update_fails_no_call(self) -> None:
        self.start_node()
        server, client = (
            self_signed(pinned("libraries", "openssl"), self.folder, name)
            for name in [NAME, "client"]
        )
        subprocess.run([ISOKEX, "keyring", "add", self.folder / "keyring"], check=True)
        secret = ["secret", "generic", "keyring", f"--from-file={self.folder}/keyring"]
        self.succeed("kubectl", "create", *secret)
        files = {
            "tls.cert": server[0],
            "tls.key": server[1],
            "tls.clientCa": client[0],
        }
        values = {
            "image": {"repository": "localhost/isokex"},
            "tls": {"requireClientCertificate": True},
            "keyring": {"existingSecret": "keyring"},
            "policy": {"content": POLICY},
            "auditLog": {"enabled": True},
            "autoscaling": {"enabled": False},
            "resources": {"requests": {"cpu": "100m"}},
        }
        install = ["install", "isokex", ROOT / "deploy/helm/isokex", "--values=-"]
        self.succeed(
            "helm",
            *install,
            *(f"--set-file={name}={file}" for name, file in files.items()),
            stdin=json.dumps(values),
        )
        self.succeed("kubectl", "rollout", "status", "deployment/isokex", "--timeout=200s")
        old_pods = self.publish_ready_pods()

        credentials = grpc.ssl_channel_credentials(
            *(file.read_bytes() for file in [server[0], client[1], client[0]])
        )
        options = [
            ("grpc.service_config", json.dumps(SERVICE_CONFIG)),
            ("grpc.enable_http_proxy", 0),
        ]
        channel = self.enterContext(
            grpc.secure_channel(f"dns:///{NAME}:50051", credentials, options)
        )
        generate = channel.unary_unary("/isokex.v1.KeyExchangeService/GenerateKeyPair")
        outcomes, done = Counter(), threading.Event()

        def call() -> None:
            while not done.wait(0.01):
                outcomes[generate.future(GENERATE_SEALED_X_WING, timeout=10).code().name] += 1

        caller = threading.Thread(target=call)
        caller.start()
        self.addCleanup(done.set)
        self.succeed("kubectl", "rollout", "restart", "deployment/isokex")
        status = ["rollout", "status", "deployment/isokex", "--timeout=1s"]
        for _ in range(400):
            new_pods = self.publish_ready_pods()
            if self.tool("kubectl", *status).returncode == 0:
                break
        for _ in range(40):
            time.sleep(1)
            new_pods = self.publish_ready_pods()
        done.set()
        caller.join()
        print(f"calls during the update: {dict(outcomes)}")
        self.assertEqual((len(new_pods), set(old_pods) & set(new_pods)), (2, set()))
        self.assertEqual(set(outcomes), {"OK"})
        self.assertTrue(
            any(
                '\\"billing\\"' in json.dumps(log.read_text())
                for log in Path("/var/log/pods").rglob("*.log")
            )
        )


class Compose(unittest.TestCase):
    def test_both_replicas_are_healthy_and_serve(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        host = f"unix://{folder}/docker.sock"
        engine = [
            "/usr/sbin/dockerd",
            f"--host={host}",
            f"--data-root={folder}/data",
            "--storage-driver=vfs",
            "--iptables=false",
        ]
        dockerd = self.enterContext(Process(engine))
        dockerd.wait_until(lambda: "API listen on" in dockerd.output(), "start")
        shell(f"/usr/bin/docker --host={host} load --input {IMAGE}", folder)
        compose = f"DOCKER_HOST={host} {pinned('shipping', 'docker-compose')}"
        compose += f" --file={ROOT}/deploy/compose/compose.yaml"
        with contextlib.ExitStack() as stack:
            stack.callback(shell, f"{compose} down", folder)
            shell(f"{compose} up --wait isokex-1 isokex-2", folder)
            for port in [50051, 50061]:
                shell(f"{ISOKEX} demo --server=127.0.0.1:{port} --suite=ctidh-512", folder)
