# Run with: promtool test rules alerts-test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: Callees stay apart, with and without Prometheus Operator
    interval: 1m
    input_series:
      - series: podrpc_client_calls_seconds_count{job="plain", service="Models", outcome="timeout"}
        values: 0+60x15
      - series: podrpc_client_calls_seconds_count{job="operator", service="gateway-svc", exported_service="Models", outcome="timeout"}
        values: 0+60x15
      - series: podrpc_client_calls_seconds_count{job="operator", service="gateway-svc", exported_service="Billing", outcome="success"}
        values: 0+6000x15
    alert_rule_test:
      - eval_time: 12m
        alertname: CallsFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: plain, service: Models}
            exp_annotations: {summary: Over 5% of the calls from plain to Models fail.}
          - exp_labels: {severity: warning, job: operator, service: Models}
            exp_annotations: {summary: Over 5% of the calls from operator to Models fail.}
    promql_expr_test:
      - expr: sum by (service, outcome) (label_replace(rate(podrpc_client_calls_seconds_count{job=~".*"}[5m]), "service", "$1", "exported_service", "(.+)"))
        eval_time: 12m
        exp_samples:
          - {labels: '{service="Models", outcome="timeout"}', value: 2}
          - {labels: '{service="Billing", outcome="success"}', value: 100}

  - name: The first count of a new counter is seen
    interval: 1m
    input_series:
      - series: gateway_circuitbreaker_state_transitions_total{job="g", instance="i", target="once", from="closed", to="open"}
        values: _x20 1x30
      - series: gateway_circuitbreaker_state_transitions_total{job="g", instance="i", target="often", from="closed", to="open"}
        values: _x10 1 2 3 4x30
      - series: podrpc_server_refusals_total{job="g", reason="GAVE_UP"}
        values: _x20 1x30
    alert_rule_test:
      - eval_time: 14m
        alertname: BreakerFlapping
        exp_alerts:
          - exp_labels: {severity: warning, job: g, instance: i, target: often}
            exp_annotations: {summary: The breaker of often keeps closing and opening again.}
      - eval_time: 22m
        alertname: RequestsGivenUp
        exp_alerts:
          - exp_labels: {severity: warning, job: g, reason: GAVE_UP}
            exp_annotations: {summary: g gave up on a request (GAVE_UP). Its log names the request.}
      - eval_time: 45m
        alertname: RequestsGivenUp
        exp_alerts: []
    promql_expr_test:
      - expr: sum by (target, to) (({__name__=~".+_circuitbreaker_state_transitions_total", job=~".*"} unless {__name__=~".+_circuitbreaker_state_transitions_total", job=~".*"} offset 5m) or increase({__name__=~".+_circuitbreaker_state_transitions_total", job=~".*"}[5m]))
        eval_time: 22m
        exp_samples:
          - {labels: '{target="once", to="open"}', value: 1}
          - {labels: '{target="often", to="open"}', value: 0}
