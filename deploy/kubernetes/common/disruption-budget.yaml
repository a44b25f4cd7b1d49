# Keeps a majority of the voters through a drain of the hosts.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: orrery
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: orrery
