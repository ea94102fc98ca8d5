# Alerts for the nodes of one Kozyr database. See "Alerts" in docs/operating/guide.md.
groups:
  - name: kozyr
    rules:
      - alert: KozyrNoNode
        expr: absent(kozyr_database_up)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Kozyr node can be scraped.

      # A target is known for a Kozyr node by its metrics, so the job may have any name.
      - alert: KozyrNodeDown
        expr: up == 0 and on (job, instance) last_over_time(kozyr_database_up[1d])
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: KozyrDatabaseDown
        expr: kozyr_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to its database."

      - alert: KozyrDataLost
        expr: sum by (outcome) (increase(kozyr_calls_total{outcome=~"TABLE_DAMAGED|HISTORY_LOST"}[10m])) > 0
        labels: {severity: critical}
        annotations:
          summary: Calls end in {{ $labels.outcome }}. Run `kozyr db check`.

      - alert: KozyrCallsFailing
        expr: sum by (outcome) (increase(kozyr_calls_total{outcome=~"INTERNAL|PLUGIN_FAILED|STORAGE_UNAVAILABLE"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Calls end in {{ $labels.outcome }}. The log has the cause.

      - alert: KozyrSlowCommits
        expr: histogram_quantile(0.99, rate(kozyr_commit_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Commits on {{ $labels.instance }} are slow, and each move waits for one.

      - alert: KozyrNodeBusy
        expr: rate(process_cpu_seconds_total[5m]) > 0.85 and on (job, instance) kozyr_database_up
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has nearly filled its core. Add a node."

      - alert: KozyrLongWaits
        expr: |
          histogram_quantile(0.5, sum by (le) (rate(kozyr_wait_seconds_bucket[15m]))) > 120
          and sum(increase(kozyr_wait_seconds_count[15m])) >= 20
        labels: {severity: warning}
        annotations:
          summary: Most people wait over two minutes for a game. Merge pools, or give FindTable bots_after.

      - alert: KozyrGamesTimingOut
        expr: |
          sum(increase(kozyr_games_ended_total{how=~"timeout|abandoned"}[15m]))
            / (sum(increase(kozyr_games_ended_total[15m])) >= 20) > 0.25
        labels: {severity: warning}
        annotations:
          summary: Many games are lost on time or abandoned. Check that players can connect.

      - alert: KozyrWebhookBehind
        expr: max by (application, webhook) (kozyr_webhook_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Webhook {{ $labels.webhook }} of {{ $labels.application }} is behind.

      # A node that takes a webhook over can count a gap before the series is first scraped.
      - alert: KozyrWebhookGap
        expr: |
          sum by (application, webhook) (
            increase(kozyr_webhook_gaps_total[1h]) > 0
            or (kozyr_webhook_gaps_total > 0 unless kozyr_webhook_gaps_total offset 1h)
          )
        labels: {severity: critical}
        annotations:
          summary: Webhook {{ $labels.webhook }} of {{ $labels.application }} has missed changes for good.
