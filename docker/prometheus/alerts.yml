# docs/runbook.md says what to do about each. tests/e2e/alert_cases.yml shows when each fires and when it does not.
# What is spread over replicas is summed for a deployment: a job, and on Kubernetes a namespace.
groups:
  - name: packraid
    rules:
      - alert: PackraidDown
        expr: up{job="packraid"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: The server does not answer}

      - alert: PackraidUnhealthy
        expr: packraid_healthy == 0 unless packraid_draining == 1 unless packraid_database_reachable == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: The ledger or the session loop is stuck}

      - alert: TicksOverrun
        expr: rate(packraid_tick_overruns_total[5m]) / rate(packraid_tick_seconds_count[5m]) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations: {summary: More than 1% of ticks overrun}

      - alert: SessionsRefused
        expr: increase(packraid_refusals_total{reason=~"TOO_MANY_SESSIONS|HOST_BUSY"}[5m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: New sessions keep being refused}

      # A few players' networks always block UDP, so only a lane that nobody reaches is the operator's to mend.
      - alert: DatagramsBlocked
        expr: >-
          increase(packraid_datagram_offers_total[30m]) > 20 unless ignoring (outcome)
          increase(packraid_datagram_handshakes_total{outcome="connected"}[30m]) > 0
          unless packraid_datagram_lanes > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: No player reaches the datagram port}

      - alert: CommitsSlow
        expr: histogram_quantile(0.99, rate(packraid_commit_seconds_bucket[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: More than 1% of commits take over 100 ms}

      - alert: CommitsFailing
        expr: increase(packraid_commit_failures_total[5m]) > 0 unless packraid_database_reachable
        labels: {severity: critical}
        annotations: {summary: The ledger failed to write}

      - alert: EventsLate
        expr: histogram_quantile(0.99, rate(packraid_event_lateness_seconds_bucket[5m])) > 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: More than 1% of timed events are over 1 s late}

      - alert: WatchersLagging
        expr: histogram_quantile(0.9, rate(packraid_watcher_lag_seconds_bucket[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: More than 10% of events reach their watchers over 1 s old}

      - alert: TokensRefused
        expr: >-
          sum by (job, namespace)
          (rate(packraid_refusals_total{reason=~"NO_TOKEN|BAD_TOKEN|TOKEN_EXPIRED|WRONG_ROLE|NOT_YOURS"}[5m])) > 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: More than one call a second is refused for its token}

      - alert: CallersThrottled
        expr: >-
          sum by (job, namespace)
          (rate(packraid_refusals_total{reason=~"RATE_LIMITED|TOO_MANY_STREAMS|TOO_MANY_MESSAGES"}[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: More than one call a second is over its caller's limits}

      - alert: LedgerDiskLow
        expr: packraid_disk_free_bytes < 2 ^ 30 + packraid_ledger_bytes
        for: 5m
        labels: {severity: critical}
        annotations: {summary: A copy of the ledger would leave less than 1 GiB on its disk}

      - alert: CertificateExpiring
        expr: packraid_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations: {summary: The TLS certificate has less than 14 days left}

      - alert: SessionFault
        expr: increase(packraid_session_faults_total[15m]) > 0
        labels: {severity: critical}
        annotations: {summary: A broken invariant ended a session}

      - alert: ScriptFault
        expr: increase(packraid_script_faults_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: A mission's script ended a session}

      - alert: OutcomeRefused
        expr: increase(packraid_outcomes_refused_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: The ledger refused the outcome of a live encounter or a run}

      - alert: RecordingStopped
        expr: increase(packraid_recordings_stopped_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: A recording stopped before its session}

      - alert: LedgerRecordsSetAside
        expr: packraid_raids_set_aside + packraid_records_set_aside > 0
        labels: {severity: critical}
        annotations: {summary: Damaged records wait for a repair}

      - alert: ConnectionsNearlyFull
        expr: packraid_busy_connections / packraid_max_busy_connections > 0.85
        for: 5m
        labels: {severity: warning}
        annotations: {summary: More than 85% of the connections that may carry calls do}

      - alert: ConnectionsCutOff
        expr: sum by (job, namespace) (rate(packraid_connections_cut_off_total[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: More than one connection a second is cut off}

      - alert: DatabaseUnreachable
        expr: packraid_database_reachable == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: The replica cannot commit to PostgreSQL}

      # Not at the first, as on SQLite, since a restart or a failover of PostgreSQL fails a few.
      - alert: ReplicaCommitsFailing
        expr: increase(packraid_commit_failures_total[2m]) > 0 and packraid_database_reachable == 1
        for: 5m
        labels: {severity: critical}
        annotations: {summary: The replica's commits keep failing}

      - alert: FleetFull
        expr: sum by (job, namespace) (increase(packraid_placements_total{outcome="fleet_full"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: No session host has room}

      - alert: PlacementFailing
        expr: sum by (job, namespace) (increase(packraid_placements_total{outcome="failed"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: Sessions keep failing to be placed on a host}

      - alert: ReplicasDiffer
        expr: >-
          max by (job, namespace) (packraid_raid_content_checksum and packraid_database_reachable)
          != min by (job, namespace) (packraid_raid_content_checksum and packraid_database_reachable)
          or count by (job, namespace) (count by (job, namespace, build)
          (packraid_build_info and ignoring (build) packraid_database_reachable)) > 1
        for: 30m
        labels: {severity: warning}
        annotations: {summary: Replicas run different releases or content}

      - alert: HostTokenExpiring
        expr: packraid_service_token_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations: {summary: The host's token has less than 14 days left}

      - alert: KeysStale
        expr: time() - packraid_jwks_fetched_timestamp_seconds > 3600
        for: 5m
        labels: {severity: warning}
        annotations: {summary: An issuer's keys have not been fetched for an hour}
