# Production, where a caller needs a certificate as well as a token. The Secret furrow-client-ca
# holds the authority that signs them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: furrow
resources:
  - ../production
patches:
  - path: client-ca.yaml
