apiVersion: 1
providers:
  - name: packraid
    type: file
    options: {path: /etc/grafana/provisioning/dashboards}
