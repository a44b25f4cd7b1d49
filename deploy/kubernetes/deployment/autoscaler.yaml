apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: orrery
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: orrery}
  # Any number works, but three is the least that takes over from a crash in seconds.
  minReplicas: 3
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
  behavior:
    # A JVM that has just started is busy compiling, which is no reason to start more.
    scaleUp: {stabilizationWindowSeconds: 60}
