apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: furrow-serving
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: furrow-serving}
  minReplicas: 3
  # At 6 connections a pod, this stays within the 100 that PostgreSQL allows by default.
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # A pod that stops makes its log streams resume elsewhere, so they go one at a time.
    scaleDown:
      policies:
        - {type: Pods, value: 1, periodSeconds: 60}
