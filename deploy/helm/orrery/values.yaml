# The release's name is that of the cluster, of its Lease and of every object.

image:
  # Required.
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The container's arguments, and more variables in Kubernetes' own form.
args: []
env: []

# HOCON that is added to orrery.conf, and wins over it. A change rolls the pods.
config: ""

# Where the application listens, on 0.0.0.0. The Service offers it as port 80.
httpPort: 8080

# Any number works, but three is the least that takes over from a crash in seconds.
replicas: 3

# In place of replicas. It needs the metrics server.
autoscaling:
  enabled: false
  minReplicas: 3
  maxReplicas: 10
  cpuPercent: 80

# "kubernetes" for a Lease, or "database" for the PostgreSQL below. A change takes a full stop.
arbiter: kubernetes

# An existing Secret with the journal's JDBC URL, user and password.
database:
  secret: ""
  urlKey: url
  userKey: user
  passwordKey: password

# Mutual TLS on the bus, from the Secret RELEASE-tls. With an issuer, cert-manager writes that
# Secret; the issuer must sign only this cluster. Turning it on or off takes a full stop.
tls:
  enabled: false
  issuer: ""
  issuerKind: Issuer

# Only this protects the member port.
networkPolicy:
  enabled: true
  monitoringNamespace: monitoring

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# For the Prometheus operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

# The heap is 60% of the limit. No CPU limit: throttling looks like a pause to the other nodes.
resources:
  requests: {cpu: 250m, memory: 768Mi}
  limits: {memory: 768Mi}
