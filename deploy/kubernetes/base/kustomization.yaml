apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statefulset.yaml
  - services.yaml
  - disruption-budget.yaml
  - network-policy.yaml
# The ConfigMap's name carries a hash, so a change of settings rolls the pods.
configMapGenerator:
  - name: orrery
    files: [orrery.conf]
