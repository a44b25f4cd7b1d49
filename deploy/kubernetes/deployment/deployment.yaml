apiVersion: apps/v1
kind: Deployment
metadata:
  name: orrery
spec:
  # No replicas here, so that applying this again does not overrule the autoscaler.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: orrery
  template:
    metadata:
      labels:
        app.kubernetes.io/name: orrery
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8558"
    spec:
      serviceAccountName: orrery
      automountServiceAccountToken: true
      # Longer than orrery.launcher.stop-timeout.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: orrery
      containers:
        - name: orrery
          image: orrery-examples:dev
          imagePullPolicy: IfNotPresent
          args: [node]
          env:
            - name: ORRERY_NODE_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: ORRERY_HOST
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            # Also the name of the Lease, which the Role must allow.
            - name: ORRERY_CLUSTER_NAME
              value: orrery
            - name: ORRERY_ARBITER
              value: kubernetes
            - name: ORRERY_CONFIG
              value: /etc/orrery/orrery.conf
            - name: HTTP_HOST
              value: 0.0.0.0
          ports:
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 8558}
            - {name: member, containerPort: 5701}
            - {name: bus, containerPort: 5702}
          startupProbe:
            httpGet: {path: /livez, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
          # No CPU limit: throttling looks like a pause to the other nodes.
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {memory: 768Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: settings, mountPath: /etc/orrery, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: orrery-settings}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
