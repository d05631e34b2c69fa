{{- $tls := include "isokex.tlsSecret" . }}
{{- $keyring := .Values.keyring.existingSecret }}
{{- $keyrings := compact (list $keyring .Values.keyring.file .Values.keyring.command) }}
{{- $tokens := .Values.tokens | default dict }}
{{- $tokenKeys := include "isokex.tokenKeysConfigMap" . }}
{{- $policy := include "isokex.policyConfigMap" . }}
{{- $auditVolume := and .Values.auditLog.enabled .Values.auditLog.volume }}
{{- $mutual := or .Values.tls.requireClientCertificate .Values.tls.clientCa }}
{{- if .Values.keyring.content }}
{{- fail (printf "keyring.content is not supported, since a rollback would bring back an older keyring. Copy the keyring into a Secret of your own, whose name is not %s-keyring, then set keyring.existingSecret to that name and keyring.content to \"\". See docs/deployment.md." (include "isokex.name" .)) }}
{{- end }}
{{- if not (or $tls .Values.tls.allowPlaintext) }}
{{- fail "set tls.existingSecret, or tls.cert and tls.key, or else tls.allowPlaintext" }}
{{- end }}
{{- if and $mutual (not $tls) }}
{{- fail "client certificates need tls.existingSecret, or tls.cert and tls.key" }}
{{- end }}
{{- if and .Values.tls.allowedClients (not $mutual) }}
{{- fail "tls.allowedClients needs tls.requireClientCertificate" }}
{{- end }}
{{- if and $mutual (not $policy) (kindIs "slice" .Values.tls.allowedClients) (empty .Values.tls.allowedClients) }}
{{- fail "tls.allowedClients is empty. Set it to null to admit every certificate of the authority, or give a policy with no callers to admit nobody" }}
{{- end }}
{{- if and (or $tokenKeys $tokens.issuer $tokens.audience) (not (and $tokenKeys $tokens.issuer $tokens.audience)) }}
{{- fail "tokens need tokens.issuer, tokens.audience, and tokens.keys or tokens.existingConfigMap" }}
{{- end }}
{{- if and $tokens.keys $tokens.existingConfigMap }}
{{- fail "give tokens.keys or tokens.existingConfigMap, not both" }}
{{- end }}
{{- if and $tokenKeys (not (and $tls $policy)) }}
{{- fail "tokens need TLS, and a policy that lists their subjects" }}
{{- end }}
{{- if gt (len $keyrings) 1 }}
{{- fail "give only one of keyring.existingSecret, keyring.file and keyring.command" }}
{{- end }}
{{- range .Values.extraVolumeMounts }}
{{- if and (or .subPath .subPathExpr) (eq .mountPath ($.Values.keyring.file | default "")) }}
{{- fail "mount the folder of keyring.file, without subPath: a file that is mounted alone never shows a revocation or a new sealing key" }}
{{- end }}
{{- end }}
{{- if not (kindIs "string" (.Values.keyring.command | default "")) }}
{{- fail "keyring.command is one string, with the program and its arguments" }}
{{- end }}
{{- if and $keyrings (not (or $mutual $tokenKeys .Values.keyring.allowAnonymous)) }}
{{- fail "with a keyring, anyone who can connect could use any sealed key. Set tls.requireClientCertificate or tokens, or keyring.allowAnonymous if a mesh or proxy checks the callers" }}
{{- end }}
{{- if and $policy (not (or $mutual $tokenKeys)) }}
{{- fail "a policy needs tls.requireClientCertificate or tokens" }}
{{- end }}
{{- if and $policy .Values.tls.allowedClients }}
{{- fail "give a policy or tls.allowedClients, not both" }}
{{- end }}
{{- if and .Values.auditLog.volume (not .Values.auditLog.enabled) }}
{{- fail "auditLog.volume needs auditLog.enabled" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "isokex.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  minReadySeconds: {{ .Values.minReadySeconds }}
  progressDeadlineSeconds: {{ add .Values.minReadySeconds 600 }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {{- include "isokex.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "isokex.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- with .Values.serviceAccountName }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      automountServiceAccountToken: false
      # A Service named isokex would set variables that look like the server's own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds .Values.graceSeconds 5 }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "isokex.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      {{- with .Values.initContainers }}
      initContainers: {{ toJson . }}
      {{- end }}
      containers:
        - name: isokexd
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --log_format=json
            - --min_security={{ .Values.minSecurity }}
            - --drain_seconds={{ .Values.drainSeconds }}
            - --grace_seconds={{ .Values.graceSeconds }}
            {{- if $tls }}
            - --tls_cert=/etc/isokex/tls/tls.crt
            - --tls_key=/etc/isokex/tls/tls.key
            {{- else }}
            - --allow_plaintext
            {{- end }}
            {{- if $mutual }}
            - --tls_client_ca=/etc/isokex/tls/ca.crt
            {{- end }}
            {{- with .Values.tls.allowedClients }}
            - {{ printf "--allowed_clients=%s" (join "," .) | quote }}
            {{- end }}
            {{- if $keyring }}
            - --keyring=/etc/isokex/keyring/keyring
            {{- end }}
            {{- with .Values.keyring.file }}
            - {{ printf "--keyring=%s" . | quote }}
            {{- end }}
            {{- with .Values.keyring.command }}
            - {{ printf "--keyring_command=%s" . | quote }}
            {{- end }}
            {{- if and $keyrings .Values.keyring.allowAnonymous }}
            - --allow_anonymous
            {{- end }}
            {{- if $tokenKeys }}
            - --token_keys=/etc/isokex/token-keys/jwks.json
            - {{ print "--token_issuer=" $tokens.issuer | quote }}
            - {{ print "--token_audience=" $tokens.audience | quote }}
            {{- end }}
            {{- if $policy }}
            - --policy=/etc/isokex/policy/policy.json
            {{- end }}
            {{- if $auditVolume }}
            - --audit_log=/var/log/isokex/$(POD_NAME).jsonl
            {{- else if .Values.auditLog.enabled }}
            - --audit_log=/dev/stdout
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            {{- range .Values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: probe, containerPort: 50052}
            - {name: metrics, containerPort: 9464}
          startupProbe:
            grpc: {port: 50052}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            grpc: {port: 50052}
            periodSeconds: 10
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- $secrets := dict "tls" $tls "keyring" $keyring }}
          {{- $configMaps := dict "policy" $policy "token-keys" $tokenKeys }}
          # Whole folders, since Kubernetes never updates a subPath.
          volumeMounts:
            {{- range $name, $source := merge (dict) $secrets $configMaps }}{{ if $source }}
            - {name: {{ $name }}, mountPath: /etc/isokex/{{ $name }}, readOnly: true}
            {{- end }}{{ end }}
            {{- if $auditVolume }}
            - {name: audit, mountPath: /var/log/isokex}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- range $name, $secret := $secrets }}{{ if $secret }}
        - name: {{ $name }}
          secret: {secretName: {{ quote $secret }}, defaultMode: 288} # 0440
        {{- end }}{{ end }}
        {{- range $name, $configMap := $configMaps }}{{ if $configMap }}
        - name: {{ $name }}
          configMap: {name: {{ quote $configMap }}}
        {{- end }}{{ end }}
        {{- if $auditVolume }}
        - {{ merge (dict "name" "audit") $auditVolume | toJson }}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
