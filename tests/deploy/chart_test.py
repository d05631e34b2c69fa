"""Gives the chart to a real kube-apiserver. There is no node, so no pod runs."""

import base64
import contextlib
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import grpc

from loadtest.certificates import self_signed
from loadtest.processes import Process, free_address
from loadtest.programs import ISOKEX, ISOKEXD, ROOT, pinned
from tests.deploy.api_server import WithApiServer
from tests.newcomer import blocks

CHART = ROOT / "deploy/helm/isokex"
HOLDERS = {"Secret", "ConfigMap"}
# In protobuf, a request whose suite is X-Wing.
X_WING_REQUEST = b"\x08\x13"
# Releases that were installed with keyring.content own such a Secret.
SECRET_FROM_CONTENT = """
apiVersion: v1
kind: Secret
metadata: {name: old-isokex-keyring, annotations: {helm.sh/resource-policy: keep}}
data: {keyring: "{{ b64enc .Values.keyring.content }}"}
"""


class Chart(WithApiServer):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        subprocess.run([ISOKEX, "keyring", "add", cls.folder / "keyring"], check=True)
        secret = ["secret", "generic", "ring", f"--from-file={cls.folder}/keyring"]
        cls.tool("kubectl", "create", *secret).check_returncode()

    def validate(self, manifests: str) -> subprocess.CompletedProcess[str]:
        strict = ["--dry-run=server", "--validate=strict", "--warnings-as-errors"]
        return self.tool("kubectl", "apply", *strict, "-o=json", "-f-", stdin=manifests)

    def objects(self, *values: str) -> dict[str, dict]:
        done = self.validate(self.succeed("helm", "template", "keys", CHART, *values))
        self.assertEqual(done.returncode, 0, done.stderr)
        items = json.loads(done.stdout)["items"]
        return {
            item["metadata"]["name"] if item["kind"] in HOLDERS else item["kind"]: item
            for item in items
        }

    def stored_secret(self, name: str) -> dict:
        return json.loads(self.succeed("kubectl", "get", "secret", name, "-o=json"))

    def test_everything_on(self) -> None:
        values = [
            f"--set-file=tls.cert={self.certificate},tls.key={self.key}",
            f"--set-file=tls.clientCa={self.certificate}",
            "--set=keyring.existingSecret=ring",
            "--set=tls.allowedClients={localhost},extraArgs={--require_sealed_keys}",
            "--set=serviceMonitor.enabled=true,serviceMonitor.labels.release=metrics,drainSeconds=0",
        ]
        self.succeed("helm", "lint", "--strict", CHART, *values)
        objects = self.objects(*values)
        kinds = {"Deployment", "Service", "HorizontalPodAutoscaler", "PodDisruptionBudget"}
        kinds |= {"NetworkPolicy", "ServiceMonitor", "keys-isokex-tls"}
        self.assertEqual(set(objects), kinds)
        self.assertEqual(objects["ServiceMonitor"]["metadata"]["labels"]["release"], "metrics")
        self.succeed("helm", "install", "installed", CHART, *values)
        self.check_pod_would_serve(objects)

    def test_a_policy_and_an_audit_log(self) -> None:
        policy = {"callers": [{"name": "ours", "certificates": ["localhost"]}]}
        (self.folder / "policy").write_text(json.dumps(policy), "utf-8-sig")
        values = [
            f"--set-file=tls.cert={self.certificate},tls.key={self.key}",
            f"--set-file=tls.clientCa={self.certificate}",
            "--set=keyring.existingSecret=ring,auditLog.enabled=true,drainSeconds=0",
        ]
        from_file = f"--set-file=policy.content={self.folder}/policy"
        _, log = self.check_pod_would_serve(self.objects(*values, from_file))
        self.assertIn('"caller":"ours"', log)
        inline = f"--set-json=policy.content={json.dumps(policy)}"
        volume = "--set=auditLog.volume.persistentVolumeClaim.claimName=audit"
        root, _ = self.check_pod_would_serve(self.objects(*values, inline, volume))
        self.assertIn('"caller":"ours"', (root / "var/log/isokex/pod.jsonl").read_text())

        for wrong, complaint in [
            ([*values, inline, "--set=tls.allowedClients={a}"], "not both"),
            ([inline, "--set=tls.existingSecret=a"], "needs tls.requireClientCertificate"),
            ([volume, "--set=tls.existingSecret=a"], "needs auditLog.enabled"),
        ]:
            self.assertIn(complaint, self.tool("helm", "template", CHART, *wrong).stderr)

    @contextlib.contextmanager
    def pod_of(self, objects: dict[str, dict]) -> Iterator[tuple[Process, str, Path]]:
        """Runs isokexd with the pod's arguments and volumes. Gives its address and their root."""
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        pod = objects["Deployment"]["spec"]["template"]["spec"]
        container = pod["containers"][0]
        mounts = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
        for volume in pod["volumes"]:
            folder = Path(f"{root}{mounts[volume['name']]}")
            folder.mkdir(parents=True)
            files = {}
            if "secret" in volume:
                secret = volume["secret"]["secretName"]
                files = (objects.get(secret) or self.stored_secret(secret))["data"]
            elif "configMap" in volume:
                files = objects[volume["configMap"]["name"]]["binaryData"]
            for name, data in files.items():
                (folder / name).write_bytes(base64.b64decode(data))
        address = free_address()
        flags = [flag.replace("$(POD_NAME)", "pod") for flag in container["args"]]
        flags = [re.sub("=/(?!dev/)", f"={root}/", flag) for flag in flags]
        with Process([ISOKEXD, f"--listen={address}", "--metrics_listen=", *flags]) as server:
            server.wait_until(lambda: "serving" in server.output(), "start")
            yield server, address, root

    def check_pod_would_serve(self, objects: dict[str, dict]) -> tuple[Path, str]:
        """Returns the root of the pod's volumes, and its output."""
        with self.pod_of(objects) as (server, address, root):
            tls = [f"--tls-ca={self.certificate}", f"--tls-cert={self.certificate}"]
            demo = [ISOKEX, "demo", "--seal", f"--server={address}", *tls, f"--tls-key={self.key}"]
            self.assertIn(b"secrets_agree: true", subprocess.check_output(demo))
            broken = subprocess.run([*demo, "--suite=sike-p434"], capture_output=True)
            self.assertIn(b"SUITE_DISABLED", broken.stderr)
            return root, server.output()

    def run_manual(self, command: str) -> Path:
        """Runs the block of the manual that has this command, and returns its folder."""
        [script] = (block for block in blocks("docs/deployment.md") if command in block)
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        certificate, _ = self_signed(pinned("libraries", "openssl"), folder, "tls")
        (folder / "ca.crt").symlink_to(certificate)
        (folder / "deploy").symlink_to(ROOT / "deploy")
        variables = {
            "HOME": str(folder),
            "RELEASE": "old",
            "NAME": "old-isokex",
            "KUBECONFIG": str(self.folder / "config"),
            "PATH": f"{ISOKEX.parent}:{pinned('shipping', 'helm').parent}:{os.defpath}",
        }
        subprocess.run(["bash", "-ec", script], cwd=folder, env=variables, check=True)
        return folder

    def values_of_manual(self, text: str) -> str:
        """Returns the flag for the manual's file of values that has this text."""
        page = (ROOT / "docs/deployment.md").read_text()
        [values] = (v for v in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL) if text in v)
        (self.folder / "values.yaml").write_text(values)
        return f"--values={self.folder}/values.yaml"

    def test_the_tokens_of_service_accounts(self) -> None:
        self.succeed("kubectl", "create", "namespace", "billing")
        for account in ["api", "other"]:
            self.succeed("kubectl", "create", "serviceaccount", account, "--namespace=billing")
        folder = self.run_manual("/openid/v1/jwks")
        discovery = self.succeed("kubectl", "get", "--raw=/.well-known/openid-configuration")
        values = [
            self.values_of_manual("subjects"),
            f"--set-file=tokens.keys={folder}/jwks.json",
            f"--set=tokens.issuer={json.loads(discovery)['issuer']}",
            f"--set-file=tls.cert={self.certificate},tls.key={self.key}",
            "--set=keyring.existingSecret=ring,auditLog.enabled=true,drainSeconds=0",
        ]
        trust = grpc.ssl_channel_credentials(self.certificate.read_bytes())
        direct = [("grpc.enable_http_proxy", 0)]
        with (
            self.pod_of(self.objects(*values)) as (server, address, root),
            grpc.secure_channel(address, trust, direct) as channel,
        ):
            generate = channel.unary_unary("/isokex.v1.KeyExchangeService/GenerateKeyPair")

            def token_of(*words: str) -> str:
                return self.succeed("kubectl", "create", "token", "--namespace=billing", *words)

            def outcome(token: str) -> str:
                try:
                    generate(
                        X_WING_REQUEST, metadata=[("authorization", f"Bearer {token.strip()}")]
                    )
                except grpc.RpcError as error:
                    return dict(error.trailing_metadata())["isokex-reason"]
                return "OK"

            good = token_of("api", "--audience=isokex")
            self.assertEqual(outcome(good), "OK")
            self.assertIn('"caller":"billing"', server.output())
            self.assertEqual(outcome(token_of("other", "--audience=isokex")), "CALLER_NOT_ALLOWED")
            # A pod's default token is meant for the API server.
            self.assertEqual(outcome(token_of("api")), "BAD_TOKEN")
            (root / "etc/isokex/token-keys/jwks.json").write_text('{"keys": []}')
            server.wait_until(lambda: outcome(good) == "BAD_TOKEN", "drop the key")
            self.assertNotIn(good.strip().rpartition(".")[2], server.output())

        for wrong, complaint in [
            ("--set=tokens.audience=", "tokens need tokens.issuer"),
            ("--set=tokens.existingConfigMap=a", "not both"),
            ("--set=policy.content=null", "a policy that lists"),
        ]:
            self.assertIn(complaint, self.tool("helm", "template", CHART, *values, wrong).stderr)

    def test_a_keyring_from_a_command_or_a_file_on_an_extra_volume(self) -> None:
        values = [
            f"--set-file=tls.cert={self.certificate},tls.key={self.key}",
            f"--set-file=tls.clientCa={self.certificate}",
            "--set=drainSeconds=0",
        ]
        objects = self.objects(*values, self.values_of_manual("initContainers"))
        pod = objects["Deployment"]["spec"]["template"]["spec"]
        [copier], [server] = pod["initContainers"], pod["containers"]
        [program] = re.findall(r"--keyring_command=(\S+)", " ".join(server["args"]))
        [mount] = copier["volumeMounts"]
        self.assertEqual(Path(program).parent, Path(mount["mountPath"]))
        self.assertIn(mount | {"readOnly": True}, server["volumeMounts"])
        self.assertIn({"name": mount["name"], "emptyDir": {}}, pod["volumes"])
        self.assertLessEqual({"VAULT_ADDR", "VAULT_TOKEN"}, {v["name"] for v in server["env"]})
        self.assertEqual(objects["NetworkPolicy"]["spec"]["egress"][0]["ports"][0]["port"], 8200)

        values += [
            '--set-json=extraVolumes=[{"name": "driver", "secret": {"secretName": "ring"}}]',
            '--set-json=extraVolumeMounts=[{"name": "driver", "mountPath": "/driver"}]',
            "--set=serviceAccountName=reader,podAnnotations.agent=on",
        ]
        file = "--set=keyring.file=/driver/keyring"
        command = f"--set=keyring.command=cat '{self.folder}/keyring'"
        for source in [file, command]:
            objects = self.objects(*values, source)
            self.check_pod_would_serve(objects)
            open_to_all = self.tool("helm", "template", CHART, "--set=tls.existingSecret=a", source)
            self.assertIn("keyring.allowAnonymous", open_to_all.stderr)
        template = objects["Deployment"]["spec"]["template"]
        self.assertEqual(template["spec"]["serviceAccountName"], "reader")
        self.assertEqual(template["metadata"]["annotations"], {"agent": "on"})
        self.assertIn(
            "only one", self.tool("helm", "template", CHART, *values, file, command).stderr
        )
        alone = "--set=extraVolumeMounts[0].mountPath=/driver/keyring"
        alone += ",extraVolumeMounts[0].subPath=keyring"
        self.assertIn("subPath", self.tool("helm", "template", CHART, *values, file, alone).stderr)

    def test_the_manual(self) -> None:
        self.run_manual("helm install")
        deployment = self.succeed("kubectl", "get", "deploy/isokex", "-o=json")
        for flag in ["--keyring=", "--tls_client_ca=", "--allowed_clients="]:
            self.assertIn(flag, deployment)

    def test_a_keyring_that_helm_held_survives_the_upgrade_and_a_rollback(self) -> None:
        old = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (old / "templates").mkdir()
        (old / "Chart.yaml").write_text("{apiVersion: v2, name: isokex, version: 0.1.0}")
        (old / "templates/secret.yaml").write_text(SECRET_FROM_CONTENT)
        values = "--set=tls.existingSecret=a,tls.requireClientCertificate=true,keyring.content=k1"
        self.succeed("helm", "install", "old", old, values)
        upgrade = ["upgrade", "old", CHART, "--reset-then-reuse-values"]
        self.assertIn("keyring.existingSecret", self.tool("helm", *upgrade).stderr)
        self.run_manual("helm upgrade")
        for name in ["old-isokex-keyring", "isokex-sealing-keys"]:
            self.assertEqual(base64.b64decode(self.stored_secret(name)["data"]["keyring"]), b"k1")
        self.assertIn(
            "sealing-keys", self.succeed("kubectl", "get", "deploy/old-isokex", "-o=json")
        )
        rotated = {"data": {"keyring": base64.b64encode(b"k2").decode()}}
        patch = ["patch", "secret", "isokex-sealing-keys", f"--patch={json.dumps(rotated)}"]
        self.succeed("kubectl", *patch)
        self.succeed("helm", "rollback", "old", "1")
        self.assertEqual(self.stored_secret("isokex-sealing-keys")["data"], rotated["data"])

    def test_a_keyring_needs_known_callers_or_the_word_that_others_know_them(self) -> None:
        values = "--set=tls.existingSecret=a,keyring.existingSecret=b"
        self.assertIn("keyring.allowAnonymous", self.tool("helm", "template", CHART, values).stderr)
        objects = self.objects(values, "--set=keyring.allowAnonymous=true")
        pod = objects["Deployment"]["spec"]["template"]["spec"]
        self.assertIn("--allow_anonymous", pod["containers"][0]["args"])
        self.assertEqual({volume["secret"]["secretName"] for volume in pod["volumes"]}, {"a", "b"})

    def test_emptied_callers_never_mean_everyone(self) -> None:
        mutual = "--set=tls.existingSecret=a,tls.requireClientCertificate=true"
        for content in ["{}", '{"callers": []}', '{"callers": null}', '""']:
            manifests = self.succeed(
                "helm", "template", CHART, mutual, f"--set-json=policy.content={content}"
            )
            self.assertIn("--policy=", manifests)
            self.assertIn("policy.json:", manifests)
        emptied = self.tool("helm", "template", CHART, mutual, "--set-json=tls.allowedClients=[]")
        self.assertIn("tls.allowedClients is empty", emptied.stderr)

    def test_fixed_size_without_callers(self) -> None:
        objects = self.objects(
            "--set=tls.allowPlaintext=true,autoscaling.enabled=false,replicas=3",
            "--set-json=networkPolicy.clients=[]",
        )
        self.assertEqual(objects["Deployment"]["spec"]["replicas"], 3)
        # Clients wait 30 s between lookups, and DNS may keep an answer for as long.
        self.assertGreaterEqual(objects["Deployment"]["spec"]["minReadySeconds"], 60)
        rules = objects["NetworkPolicy"]["spec"]["ingress"]
        self.assertEqual([rule["ports"][0]["port"] for rule in rules], ["metrics"])

    def test_plaintext_must_be_asked_for(self) -> None:
        self.assertIn("tls.allowPlaintext", self.tool("helm", "template", CHART).stderr)

    def test_the_api_server_catches_faults(self) -> None:
        manifests = self.succeed("helm", "template", CHART, "--set=tls.allowPlaintext=true")
        for right, wrong, complaint in [
            ("readinessProbe", "readinesProbe", "unknown field"),
            ("runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
        ]:
            done = self.validate(manifests.replace(right, wrong))
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(complaint, done.stderr)
