{{- $lease := eq .Values.arbiter "kubernetes" }}
{{- if not (or $lease .Values.database.secret) }}
{{- fail "arbiter: database needs database.secret" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "orrery.name" . }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{ include "orrery.labels" . }}
  template:
    metadata:
      labels: {{ include "orrery.labels" . }}
      annotations:
        checksum/config: {{ include "orrery.conf" . | sha256sum | quote }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "8558"
    spec:
      serviceAccountName: {{ include "orrery.name" . }}
      automountServiceAccountToken: {{ $lease }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{ include "orrery.labels" . }}
      containers:
        - name: orrery
          image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- with .Values.args }}
          args: {{ toJson . }}
          {{- end }}
          env:
            {{- if .Values.tls.enabled }}
            - {name: ORRERY_ALLOW_PLAINTEXT, value: "false"}
            - {name: ORRERY_TLS_CERT_FILE, value: /etc/orrery-tls/tls.crt}
            - {name: ORRERY_TLS_KEY_FILE, value: /etc/orrery-tls/tls.key}
            - {name: ORRERY_TLS_CA_FILE, value: /etc/orrery-tls/ca.crt}
            {{- end }}
            - name: ORRERY_NODE_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: ORRERY_HOST
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - {name: ORRERY_CLUSTER_NAME, value: {{ include "orrery.name" . }}}
            {{- if $lease }}
            - {name: ORRERY_ARBITER, value: kubernetes}
            {{- else }}
            {{- include "orrery.database" (dict "url" "ORRERY_ARBITER" "prefix" "ORRERY_ARBITER" "from" .Values.database) | nindent 12 }}
            {{- end }}
            {{- if .Values.database.secret }}
            {{- include "orrery.database" (dict "url" "ORRERY_DURABLE_URL" "prefix" "ORRERY_DURABLE" "from" .Values.database) | nindent 12 }}
            {{- end }}
            - {name: ORRERY_CONFIG, value: /etc/orrery/orrery.conf}
            - {name: HTTP_HOST, value: 0.0.0.0}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: {{ .Values.httpPort }}}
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
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            {{- if .Values.tls.enabled }}
            - {name: tls, mountPath: /etc/orrery-tls, readOnly: true}
            {{- end }}
            - {name: settings, mountPath: /etc/orrery, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        {{- if .Values.tls.enabled }}
        - name: tls
          secret: {secretName: {{ .Release.Name }}-tls, defaultMode: 288}
        {{- end }}
        - name: settings
          configMap: {name: {{ .Release.Name }}-settings}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
