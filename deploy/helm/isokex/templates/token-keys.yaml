{{- if (.Values.tokens).keys }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "isokex.tokenKeysConfigMap" . }}
  labels: {{- include "isokex.labels" . | nindent 4 }}
{{- $keys := .Values.tokens.keys }}
binaryData:
  jwks.json: {{ kindIs "string" $keys | ternary $keys (toJson $keys) | b64enc | quote }}
{{- end }}
