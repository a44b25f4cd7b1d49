apiVersion: v1
kind: Service
metadata:
  name: {{ include "orrery.name" . }}
spec:
  selector: {{ include "orrery.labels" . }}
  ports:
    - {name: http, port: 80, targetPort: http}
