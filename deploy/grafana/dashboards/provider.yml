apiVersion: 1
providers:
  - name: tundish
    type: file
    options: {path: /etc/grafana/provisioning/dashboards}
