apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "orrery.name" . }}
{{- if eq .Values.arbiter "kubernetes" }}
{{- /* The first pod creates the Lease. Were it in the chart, a rollback could take it back. */}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "orrery.name" . }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "orrery.name" . }}]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "orrery.name" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "orrery.name" . }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "orrery.name" . }}}
{{- end }}
