global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: packraid
    static_configs:
      - targets: ["raid:7480", "session:7481"]
