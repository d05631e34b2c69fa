{{- if and .Values.tls.cert (not .Values.tls.existingSecret) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "isokex.tlsSecret" . }}
  labels: {{- include "isokex.labels" . | nindent 4 }}
type: kubernetes.io/tls
data:
  tls.crt: {{ b64enc .Values.tls.cert }}
  tls.key: {{ required "tls.cert needs tls.key" .Values.tls.key | b64enc }}
  {{- if or .Values.tls.clientCa .Values.tls.requireClientCertificate }}
  ca.crt: {{ required "tls.requireClientCertificate needs tls.clientCa" .Values.tls.clientCa | b64enc }}
  {{- end }}
{{- end }}
