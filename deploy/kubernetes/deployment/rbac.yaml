# All that the arbiter needs: one Lease, named as the cluster is, which the first pod creates.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: orrery
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: orrery
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [orrery]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: orrery
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: orrery}
subjects:
  - {kind: ServiceAccount, name: orrery}
