# Apart from the base, because it needs a broker and the Secret furrow-bridge; see docs/reference/brokers.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - bridge.yaml
  - network-policy.yaml
images:
  - name: furrow
    newTag: 0.6.0
