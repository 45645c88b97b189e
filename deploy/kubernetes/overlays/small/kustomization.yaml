# Two or three serving pods and one worker, which reserve little. Needs no operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: furrow
resources:
  - ../../base
patches:
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - {op: replace, path: /spec/minReplicas, value: 2}
      - {op: replace, path: /spec/maxReplicas, value: 3}
  - target: {kind: Deployment}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: 250m, memory: 512Mi}
