apiVersion: apps/v1
kind: Deployment
metadata:
  name: orrery
spec:
  template:
    spec:
      containers:
        - name: orrery
          env:
            - {name: ORRERY_ALLOW_PLAINTEXT, value: "false"}
            - {name: ORRERY_TLS_CERT_FILE, value: /etc/orrery-tls/tls.crt}
            - {name: ORRERY_TLS_KEY_FILE, value: /etc/orrery-tls/tls.key}
            - {name: ORRERY_TLS_CA_FILE, value: /etc/orrery-tls/ca.crt}
          volumeMounts:
            - {name: tls, mountPath: /etc/orrery-tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: orrery-tls, defaultMode: 0440}
