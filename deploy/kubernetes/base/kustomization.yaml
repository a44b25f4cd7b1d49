# A StatefulSet with a fixed list of voters, which needs no access to the API server.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../common
  - statefulset.yaml
  - peers.yaml
# The ConfigMap's name carries a hash, so a change of settings rolls the pods.
configMapGenerator:
  - name: orrery
    files: [orrery.conf]
