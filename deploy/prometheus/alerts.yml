# One job is taken to be one consumer group.
groups:
  - name: deadpan
    rules:
      - alert: DeadpanStalled
        expr: |
          sum by (job, instance) (deadpan_lag_records) > 0
          and sum by (job, instance) (rate(deadpan_outcomes_total[3m])) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} records waiting and finishes none"
          description: Its /readyz and its log give the reason.

      # A worker that cannot reach Kafka cannot see its lag grow.
      - alert: DeadpanNotReady
        expr: deadpan_ready == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has not been ready for 5 minutes"
          description: Its /readyz gives the reason.

      - alert: DeadpanAbsent
        expr: absent(deadpan_dead_letters_total)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No deadpan worker is being scraped
          description: Every worker is down, or was started without --http.

      - alert: DeadpanLagging
        expr: |
          sum by (job) (deadpan_lag_records) > 1000
          and sum by (job) (deadpan_lag_records) > 60 * sum by (job) (rate(deadpan_outcomes_total[5m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} is {{ $value | humanize }} records, over a minute's work, behind"
          description: Add workers, up to one for each partition.

      - alert: DeadpanDeadLetters
        expr: sum by (job) (increase(deadpan_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} wrote dead letters in the last 15 minutes"
          description: deadpan dlq list shows them with their reasons.

      - alert: DeadpanRecordsExpired
        expr: sum by (job) (increase(deadpan_expired_records_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Retention removed input before {{ $labels.job }} had read it"
          description: The log names the offsets. Lengthen the topic's retention.

      - alert: DeadpanModelReloadFailed
        expr: sum by (job, instance, role) (increase(deadpan_model_reloads_total{result="failed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not load its new {{ $labels.role }} model"
          description: The old model is still in use. The log gives the reason.

      # Both shares need 500 posts, or chance alone would move them.
      - record: job_lang:deadpan_flagged:ratio_rate30m
        expr: |
          sum by (job, lang) (increase(deadpan_results_total{label="sarcastic", lang!="none"}[30m]))
          / (sum by (job, lang) (increase(deadpan_results_total{lang!="none"}[30m])) >= 500)

      # The stream's own last day or, until it has a past, the model's usual rate.
      - record: job_lang:deadpan_flagged:usual
        expr: |
          sum by (job, lang) (increase(deadpan_results_total{label="sarcastic", lang!="none"}[1d] offset 1h))
          / (sum by (job, lang) (increase(deadpan_results_total{lang!="none"}[1d] offset 1h)) >= 500)
          or avg by (job, lang) (deadpan_model_usual_flag_ratio)

      - alert: DeadpanFlagRateShifted
        expr: |
          job_lang:deadpan_flagged:ratio_rate30m > 2 * job_lang:deadpan_flagged:usual
          or job_lang:deadpan_flagged:ratio_rate30m < job_lang:deadpan_flagged:usual / 2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} flags {{ $value | humanizePercentage }} of {{ $labels.lang }} posts, over twice or under half the usual share"
          description: Either people or the input have changed, or the model has. The dashboard shows which posts.
