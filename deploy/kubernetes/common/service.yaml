# What clients use.
apiVersion: v1
kind: Service
metadata:
  name: orrery
spec:
  selector:
    app.kubernetes.io/name: orrery
  ports:
    - {name: http, port: 80, targetPort: http}
