# A Deployment of any size, with a Lease as its arbiter.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../common
  - deployment.yaml
  - rbac.yaml
  - autoscaler.yaml
# The ConfigMap's name carries a hash, so a change of settings rolls the pods. It must not be the
# Lease's name, or kustomize would add the hash in the Role too.
configMapGenerator:
  - name: orrery-settings
    files: [orrery.conf]
