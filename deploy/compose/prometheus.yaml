global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [../monitoring/alerts.yaml]
scrape_configs:
  - job_name: isokex
    static_configs:
      - targets: ["isokex-1:9464", "isokex-2:9464"]
