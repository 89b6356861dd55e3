# promtool test rules alerts_test.yml
rule_files: [alerts.yml]

tests:
  - name: a busy worker and an idle one raise nothing
    interval: 1m
    input_series:
      - {series: 'deadpan_lag_records{job="d", instance="busy", partition="0"}', values: 5000x120}
      - {series: 'deadpan_outcomes_total{job="d", instance="busy", outcome="labelled"}', values: 0+60000x120}
      - {series: 'deadpan_lag_records{job="d", instance="idle", partition="1"}', values: 0x120}
      - {series: 'deadpan_outcomes_total{job="d", instance="idle", outcome="labelled"}', values: 7x120}
      - {series: 'deadpan_ready{job="d", instance="busy"}', values: 1x20 0 0 1x98}
      - {series: 'deadpan_dead_letters_total{job="d", instance="busy"}', values: 3x120}
      - {series: 'deadpan_results_total{job="d", label="sarcastic", lang="en"}', values: 0+60x120}
      - {series: 'deadpan_results_total{job="d", label="not_sarcastic", lang="en"}', values: 0+940x120}
      - {series: 'deadpan_model_usual_flag_ratio{job="d", lang="en"}', values: 0.05x120}
      # Too few posts to tell.
      - {series: 'deadpan_results_total{job="d", label="sarcastic", lang="ta"}', values: 0+1x120}
      - {series: 'deadpan_model_usual_flag_ratio{job="d", lang="ta"}', values: 0.05x120}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[2h])', eval_time: 2h, exp_samples: []}

  - name: stalled
    interval: 1m
    input_series:
      - {series: 'deadpan_lag_records{job="d", instance="a", partition="0"}', values: 40x20}
      - {series: 'deadpan_outcomes_total{job="d", instance="a", outcome="labelled"}', values: 0+100x5 500x15}
    alert_rule_test:
      - {alertname: DeadpanStalled, eval_time: 7m}
      - alertname: DeadpanStalled
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, job: d, instance: a}
            exp_annotations: {summary: a has 40 records waiting and finishes none, description: Its /readyz and its log give the reason.}

  - name: not ready, and then gone
    interval: 1m
    input_series:
      - {series: 'deadpan_ready{job="d", instance="a"}', values: 1 0x9 stale}
      - {series: 'deadpan_dead_letters_total{job="d", instance="a"}', values: 0x10 stale}
    alert_rule_test:
      - alertname: DeadpanNotReady
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: d, instance: a}
            exp_annotations: {summary: a has not been ready for 5 minutes, description: Its /readyz gives the reason.}
      - {alertname: DeadpanAbsent, eval_time: 10m}
      - alertname: DeadpanAbsent
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No deadpan worker is being scraped, description: "Every worker is down, or was started without --http."}

  - name: lagging
    interval: 1m
    input_series:
      - {series: 'deadpan_lag_records{job="d", instance="a", partition="0"}', values: 0+10000x20}
      - {series: 'deadpan_outcomes_total{job="d", instance="a", outcome="labelled"}', values: 0+6000x20}
    alert_rule_test:
      - {alertname: DeadpanLagging, eval_time: 9m}
      - alertname: DeadpanLagging
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: d}
            exp_annotations: {summary: "d is 150k records, over a minute's work, behind", description: "Add workers, up to one for each partition."}

  - name: one dead letter, one expired record and one bad model
    interval: 1m
    input_series:
      - {series: 'deadpan_dead_letters_total{job="d", instance="a"}', values: 0x5 1x30}
      - {series: 'deadpan_expired_records_total{job="d", instance="a"}', values: 0x5 1x30}
      - {series: 'deadpan_model_reloads_total{job="d", instance="a", role="live", result="failed"}', values: 0x5 1x30}
      - {series: 'deadpan_model_reloads_total{job="d", instance="a", role="shadow", result="ok"}', values: 0x5 1x30}
    alert_rule_test:
      - alertname: DeadpanDeadLetters
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: d}
            exp_annotations: {summary: d wrote dead letters in the last 15 minutes, description: deadpan dlq list shows them with their reasons.}
      - {alertname: DeadpanDeadLetters, eval_time: 30m}
      - alertname: DeadpanRecordsExpired
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: d}
            exp_annotations: {summary: Retention removed input before d had read it, description: The log names the offsets. Lengthen the topic's retention.}
      - alertname: DeadpanModelReloadFailed
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: d, instance: a, role: live}
            exp_annotations: {summary: a could not load its new live model, description: The old model is still in use. The log gives the reason.}

  - name: the flag rate leaves the model's usual rate, and later its own past
    interval: 1m
    input_series:
      - {series: 'deadpan_results_total{job="d", label="sarcastic", lang="en"}', values: 0+200x180 36000+40x60}
      - {series: 'deadpan_results_total{job="d", label="not_sarcastic", lang="en"}', values: 0+800x180 144000+960x60}
      - {series: 'deadpan_model_usual_flag_ratio{job="d", lang="en"}', values: 0.05x240}
    alert_rule_test:
      - alertname: DeadpanFlagRateShifted
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: d, lang: en}
            exp_annotations:
              summary: d flags 20% of en posts, over twice or under half the usual share
              description: &shifted Either people or the input have changed, or the model has. The dashboard shows which posts.
      - {alertname: DeadpanFlagRateShifted, eval_time: 2h}
      - alertname: DeadpanFlagRateShifted
        eval_time: 230m
        exp_alerts:
          - exp_labels: {severity: warning, job: d, lang: en}
            exp_annotations:
              summary: d flags 4% of en posts, over twice or under half the usual share
              description: *shifted
