# How pods find each other. They must be listed before they are ready, as joining comes first.
apiVersion: v1
kind: Service
metadata:
  name: orrery-peers
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: orrery
  ports:
    - {name: member, port: 5701}
    - {name: bus, port: 5702}
    - {name: admin, port: 8558}
