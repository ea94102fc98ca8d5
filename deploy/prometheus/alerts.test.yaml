# For `promtool test rules`. Each case lists all that fires, so a rule that fires wrongly fails it too.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a busy, healthy node beside another program that is not
    interval: 1m
    input_series:
      - {series: 'up{job="cards", instance="a"}', values: 1x30}
      - {series: 'kozyr_database_up{job="cards", instance="a"}', values: 1x10 0 1x18}
      - {series: 'process_cpu_seconds_total{job="cards", instance="a"}', values: 0+45x30}
      - {series: 'kozyr_calls_total{outcome="ILLEGAL_MOVE"}', values: 0+100x30}
      - {series: 'kozyr_calls_total{outcome="INTERNAL"}', values: 3x30}
      - {series: 'kozyr_commit_seconds_bucket{instance="a", le="0.25"}', values: 0+995x30}
      - {series: 'kozyr_commit_seconds_bucket{instance="a", le="0.5"}', values: 0+1000x30}
      - {series: 'kozyr_commit_seconds_bucket{instance="a", le="+Inf"}', values: 0+1000x30}
      - {series: 'kozyr_wait_seconds_bucket{le="120.0"}', values: 0+6x30}
      - {series: 'kozyr_wait_seconds_bucket{le="300.0"}', values: 0+10x30}
      - {series: 'kozyr_wait_seconds_bucket{le="+Inf"}', values: 0+10x30}
      - {series: kozyr_wait_seconds_count, values: 0+10x30}
      - {series: 'kozyr_games_ended_total{how="finished"}', values: 0+8x30}
      - {series: 'kozyr_games_ended_total{how="timeout"}', values: 0+2x30}
      - {series: 'kozyr_webhook_lag_seconds{application="club", webhook="w"}', values: 200x30}
      - {series: 'kozyr_webhook_gaps_total{application="club", webhook="w"}', values: 0x30}
      - {series: 'up{job="mail", instance="m"}', values: 0x30}
      - {series: 'process_cpu_seconds_total{job="mail", instance="m"}', values: 0+60x30}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: a quiet night, when the few who come wait long and lose on time
    interval: 1m
    input_series:
      - {series: kozyr_database_up, values: 1x30}
      - {series: 'kozyr_wait_seconds_bucket{le="120.0"}', values: 0x30}
      - {series: 'kozyr_wait_seconds_bucket{le="300.0"}', values: 0+1x30}
      - {series: 'kozyr_wait_seconds_bucket{le="+Inf"}', values: 0+1x30}
      - {series: kozyr_wait_seconds_count, values: 0+1x30}
      - {series: 'kozyr_games_ended_total{how="timeout"}', values: 0+1x30}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: one node dies, and then the other
    interval: 1m
    input_series:
      - {series: 'up{job="cards", instance="a"}', values: 1x4 0x20}
      - {series: 'kozyr_database_up{job="cards", instance="a"}', values: 1x4 stale}
      - {series: 'kozyr_database_up{job="cards", instance="b"}', values: 1x14 stale}
    promql_expr_test:
      - {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 6m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="KozyrNodeDown"}', value: 1}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="KozyrNodeDown"}', value: 1}
          - {labels: '{alertname="KozyrNoNode"}', value: 1}

  - name: the database fails, and comes back without its last commits
    interval: 1m
    input_series:
      - {series: 'kozyr_database_up{instance="a"}', values: 1 1 0 0 0 1x25}
      - {series: 'kozyr_calls_total{outcome="STORAGE_UNAVAILABLE"}', values: 0 0 1x28}
      - {series: 'kozyr_calls_total{outcome="HISTORY_LOST"}', values: 0x5 1x24}
    alert_rule_test:
      - alertname: KozyrDataLost
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, outcome: HISTORY_LOST}
            exp_annotations: {summary: Calls end in HISTORY_LOST. Run `kozyr db check`.}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="KozyrDatabaseDown"}', value: 1}
          - {labels: '{alertname="KozyrCallsFailing"}', value: 1}
      - {expr: *firing, eval_time: 20m, exp_samples: []}

  - name: a node that is overloaded
    interval: 1m
    input_series:
      - {series: 'kozyr_database_up{job="cards", instance="a"}', values: 1x30}
      - {series: 'process_cpu_seconds_total{job="cards", instance="a"}', values: 0+57x30}
      - {series: 'kozyr_commit_seconds_bucket{instance="a", le="0.25"}', values: 0+980x30}
      - {series: 'kozyr_commit_seconds_bucket{instance="a", le="0.5"}', values: 0+1000x30}
      - {series: 'kozyr_commit_seconds_bucket{instance="a", le="+Inf"}', values: 0+1000x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="KozyrNodeBusy"}', value: 1}
          - {labels: '{alertname="KozyrSlowCommits"}', value: 1}

  - name: players wait long, and lose on time
    interval: 1m
    input_series:
      - {series: kozyr_database_up, values: 1x20}
      - {series: 'kozyr_wait_seconds_bucket{le="120.0"}', values: 0+4x20}
      - {series: 'kozyr_wait_seconds_bucket{le="300.0"}', values: 0+10x20}
      - {series: 'kozyr_wait_seconds_bucket{le="+Inf"}', values: 0+10x20}
      - {series: kozyr_wait_seconds_count, values: 0+10x20}
      - {series: 'kozyr_games_ended_total{how="finished"}', values: 0+7x20}
      - {series: 'kozyr_games_ended_total{how="timeout"}', values: 0+2x20}
      - {series: 'kozyr_games_ended_total{how="abandoned"}', values: 0+1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="KozyrLongWaits"}', value: 1}
          - {labels: '{alertname="KozyrGamesTimingOut"}', value: 1}

  - name: a webhook falls behind, until its changes expire
    interval: 1m
    input_series:
      - {series: kozyr_database_up, values: 1x20}
      - {series: 'kozyr_webhook_lag_seconds{application="club", webhook="w"}', values: 0+60x20}
      - {series: 'kozyr_webhook_gaps_total{application="club", webhook="w"}', values: 0x14 1x5}
      - {series: 'kozyr_webhook_gaps_total{application="club", webhook="taken over"}', values: _x15 1x5}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="KozyrWebhookBehind"}', value: 1}
          - {labels: '{alertname="KozyrWebhookGap"}', value: 2}
