{{- define "isokex.name" -}}
{{ contains "isokex" .Release.Name | ternary .Release.Name (printf "%s-isokex" .Release.Name) }}
{{- end }}

{{- define "isokex.selector" -}}
app.kubernetes.io/name: isokex
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "isokex.labels" -}}
{{ include "isokex.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "isokex.metadata" -}}
name: {{ include "isokex.name" . }}
labels: {{- include "isokex.labels" . | nindent 2 }}
{{- end }}

{{/* This is the name of a Secret, or empty. */}}
{{- define "isokex.tlsSecret" -}}
{{ .Values.tls.existingSecret | default (empty .Values.tls.cert | ternary "" (printf "%s-tls" (include "isokex.name" .))) }}
{{- end }}

{{/* This is the name of a ConfigMap, or empty. A policy that is empty is still a policy. */}}
{{- define "isokex.policyConfigMap" -}}
{{ .Values.policy.existingConfigMap | default (kindIs "invalid" .Values.policy.content | ternary "" (printf "%s-policy" (include "isokex.name" .))) }}
{{- end }}

{{/* This is the name of a ConfigMap, or empty. */}}
{{- define "isokex.tokenKeysConfigMap" -}}
{{ (.Values.tokens).existingConfigMap | default (empty (.Values.tokens).keys | ternary "" (printf "%s-token-keys" (include "isokex.name" .))) }}
{{- end }}
