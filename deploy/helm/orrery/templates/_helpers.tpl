{{- define "orrery.name" -}}
{{ .Release.Name | quote }}
{{- end }}

{{- define "orrery.labels" -}}
{app.kubernetes.io/name: {{ include "orrery.name" . }}}
{{- end }}

{{- define "orrery.conf" -}}
{{ .Files.Get "orrery.conf" }}{{ .Values.config }}
{{- end }}

{{/* Three variables from the database's Secret: .url, and the user and password after .prefix. */}}
{{- define "orrery.database" -}}
- name: {{ .url }}
  valueFrom: {secretKeyRef: {name: {{ quote .from.secret }}, key: {{ quote .from.urlKey }}}}
- name: {{ .prefix }}_USER
  valueFrom: {secretKeyRef: {name: {{ quote .from.secret }}, key: {{ quote .from.userKey }}}}
- name: {{ .prefix }}_PASSWORD
  valueFrom: {secretKeyRef: {name: {{ quote .from.secret }}, key: {{ quote .from.passwordKey }}}}
{{- end }}
