# Workers need none: an evicted one hands its job back.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: furrow-serving
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: serving}
