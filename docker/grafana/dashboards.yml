apiVersion: 1
providers:
  - name: Furrow
    type: file
    options:
      path: /etc/grafana/dashboards
