# The bank on one PostgreSQL pod. It needs the Secret bank-database with a password.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - postgres.yaml
patches:
  - path: statefulset.yaml
