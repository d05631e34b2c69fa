apiVersion: 1
providers:
  - name: isokex
    type: file
    options: {path: /etc/dashboards}
