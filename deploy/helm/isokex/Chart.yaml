apiVersion: v2
name: isokex
description: Stateless key exchange over gRPC. SIDH and SIKE are broken; X-Wing and ML-KEM are safe.
version: 0.2.0
appVersion: 0.2.0
# For gRPC probes.
kubeVersion: ">=1.27.0-0"
