apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-settings
data:
  orrery.conf: {{ include "orrery.conf" . | quote }}
