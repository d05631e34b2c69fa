# For promtool: each alert is quiet at first, and then fires for the faulty series alone.
rule_files: [../../deploy/monitoring/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="isokex", instance="a"}'
        values: 0x20
      - series: 'up{job="isokex", instance="b"}'
        values: 1x20
      - series: 'up{job="other"}'
        values: 0x20
    alert_rule_test:
      - {alertname: IsokexReplicaDown, eval_time: 4m}
      - alertname: IsokexReplicaDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: isokex, instance: a}
            exp_annotations: {summary: A replica does not answer scrapes.}
  - interval: 1m
    input_series:
      - series: 'isokex_build_info'
        values: 1x5 stale
    alert_rule_test:
      - {alertname: IsokexAbsent, eval_time: 9m}
      - alertname: IsokexAbsent
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No replica is reporting.}
  - interval: 1m
    input_series:
      - series: 'isokex_refusals_total{job="full", reason="OVERLOADED"}'
        values: 0+20x20
      - series: 'isokex_operation_duration_seconds_count{job="full"}'
        values: 0+1000x20
      - series: 'isokex_refusals_total{job="fine", reason="OVERLOADED"}'
        values: 0+5x20
      - series: 'isokex_refusals_total{job="fine", reason="BAD_FIELD"}'
        values: 0+500x20
      - series: 'isokex_operation_duration_seconds_count{job="fine"}'
        values: 0+1000x20
    alert_rule_test:
      - {alertname: IsokexOverloaded, eval_time: 4m}
      - alertname: IsokexOverloaded
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: full}
            exp_annotations: {summary: Over 1% of operations are refused. Add replicas.}
  - interval: 1m
    input_series:
      - series: 'isokex_operation_duration_seconds_count{job="isokex", code="INTERNAL"}'
        values: _x6 1x10 2x5
      - series: 'isokex_operation_duration_seconds_count{job="isokex", code="OK"}'
        values: 0+9x22
      - series: 'isokex_build_info{job="isokex"}'
        values: 1x22
      # An old error, and a scrape that is missed at 9m.
      - series: 'isokex_operation_duration_seconds_count{job="missed", code="INTERNAL"}'
        values: 1x8 stale 1x12
      - series: 'isokex_build_info{job="missed"}'
        values: 1x8 stale 1x12
      - series: 'process_start_time_seconds{job="missed"}'
        values: -9000x8 stale -9000x12
    alert_rule_test:
      - {alertname: IsokexInternalErrors, eval_time: 5m}
      - alertname: IsokexInternalErrors
        eval_time: 7m
        exp_alerts: &internal
          - exp_labels: {severity: critical, job: isokex}
            exp_annotations: {summary: Operations fail inside the server. Read its log.}
      - {alertname: IsokexInternalErrors, eval_time: 14m}
      - {alertname: IsokexInternalErrors, eval_time: 18m, exp_alerts: *internal}
  # An error in a replica's first minutes.
  - interval: 1m
    input_series:
      - series: 'isokex_operation_duration_seconds_count{job="isokex", code="INTERNAL"}'
        values: _x10 1x10
      - series: 'process_start_time_seconds{job="isokex"}'
        values: _x10 590x10
    alert_rule_test:
      - {alertname: IsokexInternalErrors, eval_time: 12m, exp_alerts: *internal}
      - {alertname: IsokexInternalErrors, eval_time: 16m}
  - interval: 1m
    input_series:
      - series: 'isokex_queue_duration_seconds_bucket{job="slow", le="0.25"}'
        values: 0+900x20
      - series: 'isokex_queue_duration_seconds_bucket{job="slow", le="0.5"}'
        values: 0+1000x20
      - series: 'isokex_queue_duration_seconds_bucket{job="slow", le="+Inf"}'
        values: 0+1000x20
      - series: 'isokex_queue_duration_seconds_bucket{job="fine", le="0.25"}'
        values: 0+995x20
      - series: 'isokex_queue_duration_seconds_bucket{job="fine", le="0.5"}'
        values: 0+1000x20
      - series: 'isokex_queue_duration_seconds_bucket{job="fine", le="+Inf"}'
        values: 0+1000x20
    alert_rule_test:
      - {alertname: IsokexSlowQueue, eval_time: 9m}
      - alertname: IsokexSlowQueue
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: slow}
            exp_annotations: {summary: Over 1% of operations wait 250 ms for a worker.}
  - interval: 1m
    input_series:
      - series: 'isokex_invalid_keys_total{job="isokex", suite="SIDH_P434"}'
        values: 0+120x20
      - series: 'isokex_invalid_keys_total{job="isokex", suite="X_WING"}'
        values: 0+30x20
    alert_rule_test:
      - {alertname: IsokexInvalidKeys, eval_time: 9m}
      - alertname: IsokexInvalidKeys
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: isokex, suite: SIDH_P434}
            exp_annotations: {summary: More than one invalid key arrives each second.}
  - interval: 1m
    input_series:
      - series: 'isokex_operation_duration_seconds_count{job="isokex", suite="SIKE_P434", code="OK"}'
        values: 0+9x20
      - series: 'isokex_suite_enabled{job="isokex", suite="SIKE_P434", security="broken"}'
        values: 1x20
      - series: 'isokex_operation_duration_seconds_count{job="isokex", suite="X_WING", code="OK"}'
        values: 0+9x20
      - series: 'isokex_suite_enabled{job="isokex", suite="X_WING", security="post_quantum"}'
        values: 1x20
    alert_rule_test:
      - {alertname: IsokexBrokenSuiteInUse, eval_time: 9m}
      - alertname: IsokexBrokenSuiteInUse
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: info, job: isokex, suite: SIKE_P434}
            exp_annotations: {summary: Callers use a broken suite. Move them to X-Wing.}
  - interval: 1m
    input_series:
      - series: 'isokex_tls_certificate_expiry_timestamp_seconds{certificate="server"}'
        values: 1210200x20
    alert_rule_test:
      - {alertname: IsokexCertificateExpiring, eval_time: 9m}
      - alertname: IsokexCertificateExpiring
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, certificate: server}
            exp_annotations: {summary: A certificate expires within 14 days.}
  - interval: 1m
    input_series:
      - series: 'isokex_last_reload_successful{source="tls"}'
        values: 0x20
      - series: 'isokex_last_reload_successful{source="keyring"}'
        values: 1x20
      - series: 'isokex_last_reload_successful{source="keyring_command", instance="failing"}'
        values: 0x20
      - series: 'isokex_last_reload_successful{source="keyring_command", instance="once"}'
        values: 0 1x20
    alert_rule_test:
      - {alertname: IsokexKeyringCommandFailing, eval_time: 4m}
      - alertname: IsokexKeyringCommandFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, source: keyring_command, instance: failing}
            exp_annotations: {summary: "The keyring's command fails, so revocations and restarts would too."}
      - {alertname: IsokexReloadFailing, eval_time: 4m}
      - alertname: IsokexReloadFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, source: tls}
            exp_annotations: {summary: "The files on disk are bad, so a restart would fail."}
  - interval: 15s
    input_series:
      - series: 'isokex_audit_log_healthy{instance="full"}'
        values: 0x20
      - series: 'isokex_audit_log_healthy{instance="stalling"}'
        values: 1x20
      - series: 'isokex_audit_failures_total{instance="stalling"}'
        values: 0+3x20
      - series: 'isokex_audit_failures_total{instance="once"}'
        values: 0x4 3x15
    alert_rule_test:
      - {alertname: IsokexAuditLogFailing, eval_time: 1m}
      - alertname: IsokexAuditLogFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, instance: full}
            exp_annotations: &audit {summary: "The audit log cannot be written, so results are withheld."}
          - exp_labels: {severity: critical, instance: stalling}
            exp_annotations: *audit
  - interval: 1m
    input_series:
      - series: 'isokex_caller_refusals_total{job="isokex", caller="web", reason="OPERATION_NOT_ALLOWED"}'
        values: 0+1x20
      - series: 'isokex_caller_refusals_total{job="isokex", caller="web", reason="OVERLOADED"}'
        values: 0+30x20
      - series: 'isokex_caller_refusals_total{job="isokex", caller="bulk", reason="OVERLOADED"}'
        values: 0+120x20
      - series: 'isokex_refusals_total{job="isokex", reason="CALLER_NOT_ALLOWED"}'
        values: 0+1x20
      - series: 'isokex_refusals_total{job="once", reason="CALLER_NOT_ALLOWED"}'
        values: 0 1x20
    alert_rule_test:
      - {alertname: IsokexCallerDenied, eval_time: 9m}
      - {alertname: IsokexUnknownCaller, eval_time: 9m}
      - {alertname: IsokexCallerOverShare, eval_time: 9m}
      - alertname: IsokexCallerDenied
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: isokex, caller: web}
            exp_annotations: {summary: A caller keeps asking for what the policy denies it.}
      - alertname: IsokexUnknownCaller
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: isokex}
            exp_annotations: {summary: A certificate or token that fits no caller keeps being turned away.}
      - alertname: IsokexCallerOverShare
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: isokex, caller: bulk}
            exp_annotations: {summary: A caller sends more than its share of the workers can serve.}
  - interval: 1m
    input_series:
      - series: 'isokex_caller_refusals_total{job="isokex", caller="web", reason="KEY_REVOKED"}'
        values: 0x5 1x30
      - series: 'isokex_caller_refusals_total{job="isokex", caller="bulk", reason="KEY_REVOKED"}'
        values: 0x35
      - series: 'isokex_revoked_keys{job="stuck", instance="a"}'
        values: 0 1x20
      - series: 'isokex_revoked_keys{job="stuck", instance="b"}'
        values: 0x20
      - series: 'isokex_revoked_keys{job="late", instance="a"}'
        values: 0 1x20
      - series: 'isokex_revoked_keys{job="late", instance="b"}'
        values: 0x2 1x20
      - series: 'isokex_refusals_total{job="isokex", reason="BAD_TOKEN"}'
        values: 0+1x20
      - series: 'isokex_refusals_total{job="once", reason="BAD_TOKEN"}'
        values: 0 9x20
    alert_rule_test:
      - {alertname: IsokexRevokedKeyInUse, eval_time: 5m}
      - alertname: IsokexRevokedKeyInUse
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: isokex, caller: web}
            exp_annotations: {summary: A caller has tried to use a revoked key.}
      - {alertname: IsokexRevokedKeyInUse, eval_time: 25m}
      - {alertname: IsokexRevocationsDiffer, eval_time: 5m}
      - alertname: IsokexRevocationsDiffer
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: stuck}
            exp_annotations: {summary: Some replicas still serve a key that others have revoked.}
      - {alertname: IsokexBadTokens, eval_time: 9m}
      - alertname: IsokexBadTokens
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: isokex}
            exp_annotations: {summary: Calls keep arriving without a good token.}
