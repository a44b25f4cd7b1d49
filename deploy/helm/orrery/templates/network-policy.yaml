{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "orrery.name" . }}
spec:
  podSelector:
    matchLabels: {{ include "orrery.labels" . }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: member}, {port: bus}]
      from:
        - podSelector:
            matchLabels: {{ include "orrery.labels" . }}
    - ports: [{port: admin}]
      from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ quote .Values.networkPolicy.monitoringNamespace }}
    - ports: [{port: http}]
{{- end }}
