# The bank on one PostgreSQL pod. It needs the Secret bank-database with a password.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - postgres.yaml
patches:
  - path: pod.yaml
    target: {kind: Deployment|StatefulSet, name: orrery}
