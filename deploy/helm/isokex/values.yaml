image:
  repository: localhost/isokex
  tag: "" # The chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

# Give existingSecret, or cert and key (with --set-file), or else allowPlaintext.
tls:
  existingSecret: "" # With tls.crt and tls.key, and for requireClientCertificate ca.crt.
  cert: ""
  key: ""
  clientCa: "" # Turns requireClientCertificate on.
  requireClientCertificate: false
  allowedClients: null # A list of names. Without one, every certificate of the authority may call.
  allowPlaintext: false

# Callers may send bearer tokens, such as their service accounts'. This needs TLS and a policy.
# Give the issuer, the audience, and either existingConfigMap or keys.
tokens:
  issuer: ""
  audience: ""
  existingConfigMap: "" # With the entry "jwks.json".
  keys: "" # The issuer's JWKS (with --set-file).

# Without a keyring, the server cannot seal private keys. With one, it needs client certificates or
# tokens. Give at most one of the first three.
keyring:
  existingSecret: "" # With the entry "keyring".
  file: "" # A path on one of the extraVolumes, which a secrets driver or an agent keeps up to date.
  command: "" # A program on one of the extraVolumes that prints the keyring, with its arguments.
  allowAnonymous: false # Set this if a mesh or proxy checks the callers instead.

# Who may do what. It needs client certificates or tokens, and replaces tls.allowedClients.
policy:
  existingConfigMap: "" # With the entry "policy.json".
  content: null # The file (with --set-file), or the same in YAML.

# A line for each use of a private key. It goes to standard output, apart from the server's log,
# unless there is a volume. There each pod writes to a file of its name.
auditLog:
  enabled: false
  volume: {} # Such as {persistentVolumeClaim: {claimName: audit}}.

# "broken" offers SIDH and SIKE too.
minSecurity: post_quantum
drainSeconds: 5
graceSeconds: 20
# How long a new pod is ready before an old one stops. Clients look up DNS at most every 30 s, and
# may get an answer that is 30 s old.
minReadySeconds: 60
# Further flags of isokexd, such as --require_sealed_keys.
extraArgs: []
# These are as in a pod's spec. The variables and the mounts are those of the server's container.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
initContainers: []
podAnnotations: {}
serviceAccountName: ""

# The server starts a worker for each core of the limit.
resources:
  requests: {cpu: "2", memory: 256Mi}
  limits: {cpu: "2", memory: 512Mi}

# With autoscaling, the least number.
replicas: 2
autoscaling:
  enabled: true
  maxReplicas: 10
  targetCpuPercent: 70
maxUnavailable: 1

# Lists of NetworkPolicy peers. An empty list admits nobody.
networkPolicy:
  enabled: true
  clients:
    - podSelector: {}
  scrapers:
    - podSelector: {}
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  egress: [] # NetworkPolicy rules. Without any, the pods can call nothing.

serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

nodeSelector:
  kubernetes.io/arch: amd64
tolerations: []
