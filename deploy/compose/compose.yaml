# For trying isokex on one machine: plaintext, no keyring, and ports on loopback only.
name: isokex

x-replica: &replica
  image: localhost/isokex:0.2.0
  pull_policy: never
  command: [--allow_plaintext]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 25s

services:
  isokex-1:
    <<: *replica
    ports: ["127.0.0.1:50051:50051"]
  isokex-2:
    <<: *replica
    ports: ["127.0.0.1:50061:50051"]
  prometheus:
    image: prom/prometheus:v2.42.0
    # Debian's own Prometheus, which the load tests install, may hold 9090.
    ports: ["127.0.0.1:9091:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yaml:/etc/monitoring/alerts.yaml:ro
  grafana:
    image: grafana/grafana:11.6.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/isokex.json
    volumes:
      - ./grafana-datasources.yaml:/etc/grafana/provisioning/datasources/isokex.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/isokex.yaml:ro
      - ../monitoring/dashboard.json:/etc/dashboards/isokex.json:ro
