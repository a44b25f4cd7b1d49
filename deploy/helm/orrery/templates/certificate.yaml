{{- if .Values.tls.issuer }}
{{- if not .Values.tls.enabled }}
{{- fail "tls.issuer needs tls.enabled" }}
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ include "orrery.name" . }}
spec:
  secretName: {{ .Release.Name }}-tls
  dnsNames: [{{ .Release.Name }}.{{ .Release.Namespace }}.svc]
  usages: [digital signature, key encipherment, server auth, client auth]
  privateKey: {encoding: PKCS8, rotationPolicy: Always}
  issuerRef: {name: {{ quote .Values.tls.issuer }}, kind: {{ quote .Values.tls.issuerKind }}}
{{- end }}
