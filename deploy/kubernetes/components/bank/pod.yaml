apiVersion: apps/v1
kind: Deployment
metadata:
  name: orrery
spec:
  template:
    spec:
      containers:
        - name: orrery
          args: [bank]
          env:
            - {name: BANK_HTTP_HOST, value: 0.0.0.0}
            - {name: BANK_JDBC_URL, value: "jdbc:postgresql://postgres/postgres"}
            - {name: BANK_JDBC_USER, value: bank}
            - name: BANK_JDBC_PASSWORD
              valueFrom: {secretKeyRef: {name: bank-database, key: password}}
