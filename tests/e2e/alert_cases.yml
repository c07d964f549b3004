# For `promtool test rules`. Each alert must be silent at first, and then fire for "bad" and not for "good".
rule_files: [../../docker/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  # One missed minute is a restart.
  - interval: 1m
    input_series:
      - {series: 'up{instance="bad", job="packraid"}', values: 1 0 0 0}
      - {series: 'up{instance="good", job="packraid"}', values: 1 1 1 0}
    alert_rule_test:
      - {alertname: PackraidDown, eval_time: 1m}
      - alertname: PackraidDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: bad, job: packraid, severity: critical}
            exp_annotations: {summary: The server does not answer}

  # A draining server is not stuck.
  - interval: 1m
    input_series:
      - {series: 'packraid_healthy{instance="bad"}', values: 1 0 0}
      - {series: 'packraid_draining{instance="bad"}', values: 0 0 0}
      - {series: 'packraid_healthy{instance="good"}', values: 1 0 0}
      - {series: 'packraid_draining{instance="good"}', values: 0 1 1}
    alert_rule_test:
      - {alertname: PackraidUnhealthy, eval_time: 1m}
      - alertname: PackraidUnhealthy
        eval_time: 2m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: The ledger or the session loop is stuck}

  # 2% against 0.5%.
  - interval: 1m
    input_series:
      - {series: 'packraid_tick_overruns_total{instance="bad"}', values: 0+36x20}
      - {series: 'packraid_tick_seconds_count{instance="bad"}', values: 0+1800x20}
      - {series: 'packraid_tick_overruns_total{instance="good"}', values: 0+9x20}
      - {series: 'packraid_tick_seconds_count{instance="good"}', values: 0+1800x20}
    alert_rule_test:
      - {alertname: TicksOverrun, eval_time: 4m}
      - alertname: TicksOverrun
        eval_time: 10m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: More than 1% of ticks overrun}

  # One refusal, and refusals of other kinds, are not enough.
  - interval: 1m
    input_series:
      - {series: 'packraid_refusals_total{instance="bad", reason="HOST_BUSY"}', values: 0+1x20}
      - {series: 'packraid_refusals_total{instance="good", reason="TOO_MANY_SESSIONS"}', values: 0+0x7 1+0x12}
      - {series: 'packraid_refusals_total{instance="good", reason="BAD_TOKEN"}', values: 0+99x20}
    alert_rule_test:
      - {alertname: SessionsRefused, eval_time: 4m}
      - alertname: SessionsRefused
        eval_time: 10m
        exp_alerts:
          - exp_labels: {instance: bad, reason: HOST_BUSY, severity: warning}
            exp_annotations: {summary: New sessions keep being refused}

  # 2% against 0.5%.
  - interval: 1m
    input_series:
      - {series: 'packraid_commit_seconds_bucket{instance="bad", le="0.1"}', values: 0+980x20}
      - {series: 'packraid_commit_seconds_bucket{instance="bad", le="0.25"}', values: 0+1000x20}
      - {series: 'packraid_commit_seconds_bucket{instance="bad", le="+Inf"}', values: 0+1000x20}
      - {series: 'packraid_commit_seconds_bucket{instance="good", le="0.1"}', values: 0+995x20}
      - {series: 'packraid_commit_seconds_bucket{instance="good", le="0.25"}', values: 0+1000x20}
      - {series: 'packraid_commit_seconds_bucket{instance="good", le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - {alertname: CommitsSlow, eval_time: 4m}
      - alertname: CommitsSlow
        eval_time: 10m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: More than 1% of commits take over 100 ms}

  # One new failure is enough, and old ones do not count.
  - interval: 1m
    input_series:
      - {series: 'packraid_commit_failures_total{instance="bad"}', values: 0 0 0 1}
      - {series: 'packraid_commit_failures_total{instance="good"}', values: 7 7 7 7}
    alert_rule_test:
      - {alertname: CommitsFailing, eval_time: 2m}
      - alertname: CommitsFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: The ledger failed to write}

  # 2% against 0.5%.
  - interval: 1m
    input_series:
      - {series: 'packraid_event_lateness_seconds_bucket{instance="bad", le="1"}', values: 0+980x20}
      - {series: 'packraid_event_lateness_seconds_bucket{instance="bad", le="2.5"}', values: 0+1000x20}
      - {series: 'packraid_event_lateness_seconds_bucket{instance="bad", le="+Inf"}', values: 0+1000x20}
      - {series: 'packraid_event_lateness_seconds_bucket{instance="good", le="1"}', values: 0+995x20}
      - {series: 'packraid_event_lateness_seconds_bucket{instance="good", le="2.5"}', values: 0+1000x20}
      - {series: 'packraid_event_lateness_seconds_bucket{instance="good", le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - {alertname: EventsLate, eval_time: 4m}
      - alertname: EventsLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: More than 1% of timed events are over 1 s late}

  # 20% against 5%.
  - interval: 1m
    input_series:
      - {series: 'packraid_watcher_lag_seconds_bucket{instance="bad", le="1"}', values: 0+800x20}
      - {series: 'packraid_watcher_lag_seconds_bucket{instance="bad", le="2.5"}', values: 0+1000x20}
      - {series: 'packraid_watcher_lag_seconds_bucket{instance="bad", le="+Inf"}', values: 0+1000x20}
      - {series: 'packraid_watcher_lag_seconds_bucket{instance="good", le="1"}', values: 0+950x20}
      - {series: 'packraid_watcher_lag_seconds_bucket{instance="good", le="2.5"}', values: 0+1000x20}
      - {series: 'packraid_watcher_lag_seconds_bucket{instance="good", le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - {alertname: WatchersLagging, eval_time: 9m}
      - alertname: WatchersLagging
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: More than 10% of events reach their watchers over 1 s old}

  # Reasons add up.
  - interval: 1m
    input_series:
      - {series: 'packraid_refusals_total{instance="bad", reason="BAD_TOKEN"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{instance="bad", reason="TOKEN_EXPIRED"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{instance="good", reason="BAD_TOKEN"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{instance="good", reason="RATE_LIMITED"}', values: 0+99x20}
    alert_rule_test:
      - {alertname: TokensRefused, eval_time: 4m}
      - alertname: TokensRefused
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: More than one call a second is refused for its token}

  # Reasons add up.
  - interval: 1m
    input_series:
      - {series: 'packraid_refusals_total{instance="bad", reason="RATE_LIMITED"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{instance="bad", reason="TOO_MANY_STREAMS"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{instance="good", reason="RATE_LIMITED"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{instance="good", reason="BAD_TOKEN"}', values: 0+99x20}
    alert_rule_test:
      - {alertname: CallersThrottled, eval_time: 9m}
      - alertname: CallersThrottled
        eval_time: 17m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: More than one call a second is over its caller's limits}

  # The same free space, beside a large ledger and a small one.
  - interval: 1m
    input_series:
      - {series: 'packraid_disk_free_bytes{instance="bad"}', values: 3e9+0x9}
      - {series: 'packraid_ledger_bytes{instance="bad"}', values: 2e9+0x9}
      - {series: 'packraid_disk_free_bytes{instance="good"}', values: 3e9+0x9}
      - {series: 'packraid_ledger_bytes{instance="good"}', values: 1e9+0x9}
    alert_rule_test:
      - {alertname: LedgerDiskLow, eval_time: 4m}
      - alertname: LedgerDiskLow
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: A copy of the ledger would leave less than 1 GiB on its disk}

  # 14 days and 5 minutes against 15 days.
  - interval: 1m
    input_series:
      - {series: 'packraid_certificate_expiry_timestamp_seconds{instance="bad"}', values: 1209900+0x9}
      - {series: 'packraid_certificate_expiry_timestamp_seconds{instance="good"}', values: 1296000+0x9}
    alert_rule_test:
      - {alertname: CertificateExpiring, eval_time: 4m}
      - alertname: CertificateExpiring
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: The TLS certificate has less than 14 days left}

  # One new case is enough, and old ones do not count.
  - interval: 1m
    input_series:
      - {series: 'packraid_session_faults_total{instance="bad"}', values: 0 0 0 1}
      - {series: 'packraid_session_faults_total{instance="good"}', values: 7 7 7 7}
      - {series: 'packraid_outcomes_refused_total{instance="bad"}', values: 0 0 0 1}
      - {series: 'packraid_outcomes_refused_total{instance="good"}', values: 7 7 7 7}
      - {series: 'packraid_recordings_stopped_total{instance="bad"}', values: 0 0 0 1}
      - {series: 'packraid_recordings_stopped_total{instance="good"}', values: 7 7 7 7}
    alert_rule_test:
      - {alertname: SessionFault, eval_time: 2m}
      - alertname: SessionFault
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: A broken invariant ended a session}
      - {alertname: OutcomeRefused, eval_time: 2m}
      - alertname: OutcomeRefused
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: The ledger refused the outcome of a live encounter or a run}
      - {alertname: RecordingStopped, eval_time: 2m}
      - alertname: RecordingStopped
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: A recording stopped before its session}

  # It lasts until the repair.
  - interval: 1m
    input_series:
      - {series: 'packraid_raids_set_aside{instance="bad"}', values: 0 1+0x60}
      - {series: 'packraid_records_set_aside{instance="bad"}', values: 0+0x61}
      - {series: 'packraid_raids_set_aside{instance="good"}', values: 0 1 0+0x59}
      - {series: 'packraid_records_set_aside{instance="good"}', values: 0+0x61}
    alert_rule_test:
      - {alertname: LedgerRecordsSetAside, eval_time: 0m}
      - alertname: LedgerRecordsSetAside
        eval_time: 60m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: Damaged records wait for a repair}

  # 90% against 80%.
  - interval: 1m
    input_series:
      - {series: 'packraid_busy_connections{instance="bad"}', values: 900+0x9}
      - {series: 'packraid_max_busy_connections{instance="bad"}', values: 1000+0x9}
      - {series: 'packraid_busy_connections{instance="good"}', values: 800+0x9}
      - {series: 'packraid_max_busy_connections{instance="good"}', values: 1000+0x9}
    alert_rule_test:
      - {alertname: ConnectionsNearlyFull, eval_time: 4m}
      - alertname: ConnectionsNearlyFull
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: More than 85% of the connections that may carry calls do}

  # Two reasons add up.
  - interval: 1m
    input_series:
      - {series: 'packraid_connections_cut_off_total{instance="bad", reason="flood"}', values: 0+40x20}
      - {series: 'packraid_connections_cut_off_total{instance="bad", reason="unread-replies"}', values: 0+40x20}
      - {series: 'packraid_connections_cut_off_total{instance="good", reason="flood"}', values: 0+40x20}
    alert_rule_test:
      - {alertname: ConnectionsCutOff, eval_time: 9m}
      - alertname: ConnectionsCutOff
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: More than one connection a second is cut off}
