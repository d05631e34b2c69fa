# Adds mutual TLS, a policy and an audit log to compose.yaml. ISOKEX_FILES is the full path of a
# folder with tls.crt, tls.key, ca.crt and policy.json, all of which user 65532 can read.
# A keyring may be added here, as --keyring=/etc/isokex/keyring, since the callers are known.
x-replica: &replica
  command:
    - --tls_cert=/etc/isokex/tls.crt
    - --tls_key=/etc/isokex/tls.key
    - --tls_client_ca=/etc/isokex/ca.crt
    - --policy=/etc/isokex/policy.json
    - --audit_log=/dev/stdout
  # The whole folder, since a mounted file does not follow an editor's replacing it.
  volumes: ["${ISOKEX_FILES:?must name the folder of the policy and the TLS files}:/etc/isokex:ro"]

services:
  isokex-1: *replica
  isokex-2: *replica
