apiVersion: 1
providers:
  - name: facetwatch
    type: file
    options:
      path: /etc/grafana/dashboards
