{{- if .Values.serviceMonitor.enabled }}
{{- /* Pods that are not ready are the ones whose metrics are wanted most. */}}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-admin
  labels: {{ include "orrery.labels" . }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{ include "orrery.labels" . }}
  ports:
    - {name: admin, port: 8558, targetPort: admin}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "orrery.name" . }}
  labels: {{ toJson .Values.serviceMonitor.labels }}
spec:
  selector:
    matchLabels: {{ include "orrery.labels" . }}
  endpoints:
    - {port: admin, path: /metrics, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
