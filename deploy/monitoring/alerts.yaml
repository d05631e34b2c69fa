# They expect "isokex" in the name of the scrape job. docs/runbook.md says what to do on each.
groups:
  - name: isokex
    rules:
      - alert: IsokexReplicaDown
        expr: up{job=~".*isokex.*"} == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: A replica does not answer scrapes.}
      - alert: IsokexAbsent
        expr: absent(isokex_build_info)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: No replica is reporting.}
      - alert: IsokexOverloaded
        expr: |
          sum by (job) (rate(isokex_refusals_total{reason="OVERLOADED"}[5m]))
            / sum by (job) (rate(isokex_operation_duration_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations: {summary: Over 1% of operations are refused. Add replicas.}
      - alert: IsokexInternalErrors
        # A series starts at its first error, which rate() cannot see. It is new if a scrape that
        # succeeded 5 minutes ago lacked it, or if the process is younger than that.
        expr: |
          sum by (job) (
            rate(isokex_operation_duration_seconds_count{code="INTERNAL"}[5m]) > 0
            or (isokex_operation_duration_seconds_count{code="INTERNAL"}
                unless isokex_operation_duration_seconds_count{code="INTERNAL"} offset 5m)
              and on (job, instance) isokex_build_info offset 5m
            or isokex_operation_duration_seconds_count{code="INTERNAL"}
              and on (job, instance) time() - process_start_time_seconds < 300)
        labels: {severity: critical}
        annotations: {summary: Operations fail inside the server. Read its log.}
      - alert: IsokexSlowQueue
        expr: |
          histogram_quantile(0.99,
            sum by (job, le) (rate(isokex_queue_duration_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations: {summary: Over 1% of operations wait 250 ms for a worker.}
      - alert: IsokexInvalidKeys
        expr: sum by (job, suite) (rate(isokex_invalid_keys_total[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: More than one invalid key arrives each second.}
      - alert: IsokexBrokenSuiteInUse
        expr: |
          sum by (job, suite) (rate(isokex_operation_duration_seconds_count{code="OK"}[5m])) > 0
            and on (job, suite) isokex_suite_enabled{security="broken"}
        for: 10m
        labels: {severity: info}
        annotations: {summary: Callers use a broken suite. Move them to X-Wing.}
      - alert: IsokexCertificateExpiring
        expr: isokex_tls_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations: {summary: A certificate expires within 14 days.}
      - alert: IsokexReloadFailing
        expr: isokex_last_reload_successful{source!="keyring_command"} == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The files on disk are bad, so a restart would fail."}
      - alert: IsokexKeyringCommandFailing
        expr: isokex_last_reload_successful{source="keyring_command"} == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The keyring's command fails, so revocations and restarts would too."}
      - alert: IsokexRevokedKeyInUse
        expr: |
          sum by (job, caller) (rate(isokex_caller_refusals_total{reason="KEY_REVOKED"}[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: A caller has tried to use a revoked key.}
      - alert: IsokexRevocationsDiffer
        expr: max by (job) (isokex_revoked_keys) != min by (job) (isokex_revoked_keys)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: Some replicas still serve a key that others have revoked.}
      - alert: IsokexBadTokens
        expr: sum by (job) (rate(isokex_refusals_total{reason="BAD_TOKEN"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: Calls keep arriving without a good token.}
      - alert: IsokexAuditLogFailing
        # A reader that stalls again and again may look healthy at every scrape.
        expr: isokex_audit_log_healthy == 0 or rate(isokex_audit_failures_total[1m]) > 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The audit log cannot be written, so results are withheld."}
      - alert: IsokexCallerDenied
        expr: |
          sum by (job, caller) (
            rate(isokex_caller_refusals_total{reason="OPERATION_NOT_ALLOWED"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: A caller keeps asking for what the policy denies it.}
      - alert: IsokexUnknownCaller
        expr: sum by (job) (rate(isokex_refusals_total{reason="CALLER_NOT_ALLOWED"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: A certificate or token that fits no caller keeps being turned away.}
      - alert: IsokexCallerOverShare
        expr: sum by (job, caller) (rate(isokex_caller_refusals_total{reason="OVERLOADED"}[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: A caller sends more than its share of the workers can serve.}
