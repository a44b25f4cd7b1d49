# The member port has no authentication, so only this policy protects it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: orrery
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: orrery
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: member}, {port: bus}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: orrery
    - ports: [{port: admin}]
      from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
    - ports: [{port: http}]
