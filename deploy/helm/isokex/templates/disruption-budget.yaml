apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "isokex.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ .Values.maxUnavailable }}
  selector:
    matchLabels: {{- include "isokex.selector" . | nindent 6 }}
