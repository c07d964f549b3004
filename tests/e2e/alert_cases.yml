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

  # A draining server is not stuck, nor is a replica whose database is away.
  - interval: 1m
    input_series:
      - {series: 'packraid_healthy{instance="bad"}', values: 1 0 0}
      - {series: 'packraid_draining{instance="bad"}', values: 0 0 0}
      - {series: 'packraid_healthy{instance="good"}', values: 1 0 0}
      - {series: 'packraid_draining{instance="good"}', values: 0 1 1}
      - {series: 'packraid_healthy{instance="replica"}', values: 1 0 0}
      - {series: 'packraid_database_reachable{instance="replica"}', values: 1 0 0}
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

  # One new failure is enough, and old ones do not count. Nor does a replica's.
  - interval: 1m
    input_series:
      - {series: 'packraid_commit_failures_total{instance="bad"}', values: 0 0 0 1}
      - {series: 'packraid_commit_failures_total{instance="good"}', values: 7 7 7 7}
      - {series: 'packraid_commit_failures_total{instance="replica"}', values: 0 0 0 1}
      - {series: 'packraid_database_reachable{instance="replica"}', values: 1 1 1 1}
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

  # Reasons and replicas add up.
  - interval: 1m
    input_series:
      - {series: 'packraid_refusals_total{job="bad", instance="a", reason="BAD_TOKEN"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{job="bad", instance="b", reason="TOKEN_EXPIRED"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{job="good", instance="a", reason="BAD_TOKEN"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{job="good", instance="b", reason="RATE_LIMITED"}', values: 0+99x20}
    alert_rule_test:
      - {alertname: TokensRefused, eval_time: 4m}
      - alertname: TokensRefused
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations: {summary: More than one call a second is refused for its token}

  # Reasons and replicas add up.
  - interval: 1m
    input_series:
      - {series: 'packraid_refusals_total{job="bad", instance="a", reason="RATE_LIMITED"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{job="bad", instance="b", reason="TOO_MANY_STREAMS"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{job="good", instance="a", reason="RATE_LIMITED"}', values: 0+40x20}
      - {series: 'packraid_refusals_total{job="good", instance="b", reason="BAD_TOKEN"}', values: 0+99x20}
    alert_rule_test:
      - {alertname: CallersThrottled, eval_time: 9m}
      - alertname: CallersThrottled
        eval_time: 17m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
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
      - {series: 'packraid_script_faults_total{mission="bad"}', values: 0 0 0 1}
      - {series: 'packraid_script_faults_total{mission="good"}', values: 7 7 7 7}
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
      - {alertname: ScriptFault, eval_time: 2m}
      - alertname: ScriptFault
        eval_time: 3m
        exp_alerts:
          - exp_labels: {mission: bad, severity: warning}
            exp_annotations: {summary: A mission's script ended a session}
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

  # Reasons and replicas add up.
  - interval: 1m
    input_series:
      - {series: 'packraid_connections_cut_off_total{job="bad", instance="a", reason="flood"}', values: 0+40x20}
      - {series: 'packraid_connections_cut_off_total{job="bad", instance="b", reason="unread-replies"}', values: 0+40x20}
      - {series: 'packraid_connections_cut_off_total{job="good", instance="a", reason="flood"}', values: 0+40x20}
    alert_rule_test:
      - {alertname: ConnectionsCutOff, eval_time: 9m}
      - alertname: ConnectionsCutOff
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations: {summary: More than one connection a second is cut off}

  # One missed minute is a restart or a failover.
  - interval: 1m
    input_series:
      - {series: 'packraid_database_reachable{instance="bad"}', values: 1 0 0 0}
      - {series: 'packraid_database_reachable{instance="good"}', values: 1 1 1 0}
    alert_rule_test:
      - {alertname: DatabaseUnreachable, eval_time: 1m}
      - alertname: DatabaseUnreachable
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: The replica cannot commit to PostgreSQL}

  # A restart's failures pass, and an outage has its own alert.
  - interval: 1m
    input_series:
      - {series: 'packraid_commit_failures_total{instance="bad"}', values: 0+1x10}
      - {series: 'packraid_database_reachable{instance="bad"}', values: 1+0x10}
      - {series: 'packraid_commit_failures_total{instance="good"}', values: 0+0x3 9+0x6}
      - {series: 'packraid_database_reachable{instance="good"}', values: 1+0x10}
      - {series: 'packraid_commit_failures_total{instance="away"}', values: 0+9x10}
      - {series: 'packraid_database_reachable{instance="away"}', values: 0+0x10}
    alert_rule_test:
      - {alertname: ReplicaCommitsFailing, eval_time: 4m}
      - alertname: ReplicaCommitsFailing
        eval_time: 8m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: The replica's commits keep failing}

  # It goes on, at one replica and then at another. One burst is not enough.
  - interval: 1m
    input_series:
      - {series: 'packraid_placements_total{job="bad", instance="a", outcome="fleet_full"}', values: 0+1x4 4+0x6}
      - {series: 'packraid_placements_total{job="bad", instance="b", outcome="fleet_full"}', values: 0+0x4 1+1x6}
      - {series: 'packraid_placements_total{job="good", instance="a", outcome="fleet_full"}', values: 0+0x3 50+0x6}
      - {series: 'packraid_placements_total{job="good", instance="a", outcome="placed"}', values: 0+99x10}
    alert_rule_test:
      - {alertname: FleetFull, eval_time: 4m}
      - alertname: FleetFull
        eval_time: 8m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations: {summary: No session host has room}

  # It goes on, at one replica and then at another. One burst is not enough.
  - interval: 1m
    input_series:
      - {series: 'packraid_placements_total{job="bad", instance="a", outcome="failed"}', values: 0+1x4 4+0x6}
      - {series: 'packraid_placements_total{job="bad", instance="b", outcome="failed"}', values: 0+0x4 1+1x6}
      - {series: 'packraid_placements_total{job="good", instance="a", outcome="failed"}', values: 0+0x3 50+0x6}
      - {series: 'packraid_placements_total{job="good", instance="a", outcome="placed"}', values: 0+99x10}
    alert_rule_test:
      - {alertname: PlacementFailing, eval_time: 4m}
      - alertname: PlacementFailing
        eval_time: 8m
        exp_alerts:
          - exp_labels: {job: bad, severity: critical}
            exp_annotations: {summary: Sessions keep failing to be placed on a host}

  # A rollout of ten minutes is fine, and so is an old host that finishes its games.
  - interval: 1m
    input_series:
      - {series: 'packraid_database_reachable{job="content", instance="a"}', values: 1+0x40}
      - {series: 'packraid_build_info{job="content", instance="a", build="1"}', values: 1+0x40}
      - {series: 'packraid_raid_content_checksum{job="content", instance="a"}', values: 7+0x40}
      - {series: 'packraid_database_reachable{job="content", instance="b"}', values: 1+0x40}
      - {series: 'packraid_build_info{job="content", instance="b", build="1"}', values: 1+0x40}
      - {series: 'packraid_raid_content_checksum{job="content", instance="b"}', values: 8+0x40}
      - {series: 'packraid_database_reachable{job="release", instance="a"}', values: 1+0x40}
      - {series: 'packraid_build_info{job="release", instance="a", build="1"}', values: 1+0x40}
      - {series: 'packraid_raid_content_checksum{job="release", instance="a"}', values: 7+0x40}
      - {series: 'packraid_database_reachable{job="release", instance="b"}', values: 1+0x40}
      - {series: 'packraid_build_info{job="release", instance="b", build="2"}', values: 1+0x40}
      - {series: 'packraid_raid_content_checksum{job="release", instance="b"}', values: 7+0x40}
      - {series: 'packraid_database_reachable{job="good", instance="a"}', values: 1+0x40}
      - {series: 'packraid_build_info{job="good", instance="a", build="1"}', values: 1+0x40}
      - {series: 'packraid_raid_content_checksum{job="good", instance="a"}', values: 7+0x40}
      - {series: 'packraid_database_reachable{job="good", instance="b"}', values: 1+0x40}
      - {series: 'packraid_build_info{job="good", instance="b", build="1"}', values: 1+0x40}
      - {series: 'packraid_raid_content_checksum{job="good", instance="b"}', values: 8+0x9 7+0x30}
      - {series: 'packraid_build_info{job="good", instance="host", build="0"}', values: 1+0x40}
    alert_rule_test:
      - {alertname: ReplicasDiffer, eval_time: 29m}
      - alertname: ReplicasDiffer
        eval_time: 31m
        exp_alerts:
          - exp_labels: {job: content, severity: warning}
            exp_annotations: {summary: Replicas run different releases or content}
          - exp_labels: {job: release, severity: warning}
            exp_annotations: {summary: Replicas run different releases or content}

  # 14 days and 5 minutes against 15 days.
  - interval: 1m
    input_series:
      - {series: 'packraid_service_token_expiry_timestamp_seconds{instance="bad"}', values: 1209900+0x9}
      - {series: 'packraid_service_token_expiry_timestamp_seconds{instance="good"}', values: 1296000+0x9}
    alert_rule_test:
      - {alertname: HostTokenExpiring, eval_time: 4m}
      - alertname: HostTokenExpiring
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: The host's token has less than 14 days left}

  # Fetched once, against every minute.
  - interval: 1m
    input_series:
      - {series: 'packraid_jwks_fetched_timestamp_seconds{instance="bad"}', values: 60+0x70}
      - {series: 'packraid_jwks_fetched_timestamp_seconds{instance="good"}', values: 0+60x70}
    alert_rule_test:
      - {alertname: KeysStale, eval_time: 60m}
      - alertname: KeysStale
        eval_time: 70m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: An issuer's keys have not been fetched for an hour}

  # Nobody gets through, against a few who do, one who has been playing all along, and a host that is hardly asked.
  - interval: 1m
    input_series:
      - {series: 'packraid_datagram_offers_total{instance="bad"}', values: 0+5x40}
      - {series: 'packraid_datagram_handshakes_total{instance="bad", outcome="connected"}', values: 0+0x40}
      - {series: 'packraid_datagram_handshakes_total{instance="bad", outcome="timed-out"}', values: 0+5x40}
      - {series: 'packraid_datagram_lanes{instance="bad"}', values: 0+0x40}
      - {series: 'packraid_datagram_offers_total{instance="good"}', values: 0+5x40}
      - {series: 'packraid_datagram_handshakes_total{instance="good", outcome="connected"}', values: 0+1x40}
      - {series: 'packraid_datagram_offers_total{instance="playing"}', values: 0+5x40}
      - {series: 'packraid_datagram_lanes{instance="playing"}', values: 1+0x40}
      - {series: 'packraid_datagram_offers_total{instance="quiet"}', values: 0+0x3 4+0x36}
    alert_rule_test:
      - {alertname: DatagramsBlocked, eval_time: 30m}
      - alertname: DatagramsBlocked
        eval_time: 40m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: No player reaches the datagram port}
