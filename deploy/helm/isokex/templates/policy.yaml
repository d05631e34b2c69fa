{{- if and (include "isokex.policyConfigMap" .) (not .Values.policy.existingConfigMap) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "isokex.policyConfigMap" . }}
  labels: {{- include "isokex.labels" . | nindent 4 }}
{{- $content := .Values.policy.content }}
# As bytes, so that the server judges the file exactly as it was saved.
binaryData:
  policy.json: {{ kindIs "string" $content | ternary $content (toPrettyJson $content) | b64enc | quote }}
{{- end }}
