# What the Deployment and the StatefulSet share.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service.yaml
  - disruption-budget.yaml
  - network-policy.yaml
