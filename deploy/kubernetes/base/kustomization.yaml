# Needs the Secrets furrow-tls, furrow-tokens and furrow-store; see docs/reference/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: furrow

resources:
  - namespace.yaml
  - serving.yaml
  - worker.yaml
  - services.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml

patches:
  - path: pod.yaml
    target: {kind: Deployment}

labels:
  - pairs: {app.kubernetes.io/name: furrow}
    includeSelectors: true

images:
  - name: furrow
    newTag: 0.6.0

# Its name carries a hash, so a changed setting rolls the pods.
configMapGenerator:
  - name: furrow
    literals:
      - FURROW_METRICS=0.0.0.0:9464
      - FURROW_TLS_CERT=/etc/furrow/tls/tls.crt
      - FURROW_TLS_KEY=/etc/furrow/tls/tls.key
      - FURROW_TOKENS=/etc/furrow/tokens/tokens
