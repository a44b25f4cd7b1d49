apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "orrery.name" . }}
data:
  orrery.conf: {{ include "orrery.conf" . | quote }}
