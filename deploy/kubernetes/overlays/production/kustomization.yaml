# Three to ten serving pods and two workers, scraped by the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: furrow
resources:
  - ../../base
components:
  - ../../components/service-monitor
replicas:
  - {name: furrow-worker, count: 2}
