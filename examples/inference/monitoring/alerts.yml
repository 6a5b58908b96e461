# The breakers' metrics start with the calling service's name, so they are matched by their ending.
# Prometheus Operator adds a "service" label of its own and renames ours, which label_replace undoes.
# A counter first appears with the value 1, which increase() misses, so "unless ... offset" adds it.
groups:
  - name: podrpc
    rules:
      - alert: BreakerNotClosing
        # Under traffic, a breaker that fails its probes goes on rejecting calls.
        expr: sum by (job, target) (rate({__name__=~".+_circuitbreaker_rejected_total"}[2m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job }} has had calls to {{ $labels.target }} rejected for 5 minutes."
      - alert: BreakerFlapping
        expr: sum by (job, instance, target) (({__name__=~".+_circuitbreaker_state_transitions_total", from="closed"} unless {__name__=~".+_circuitbreaker_state_transitions_total", from="closed"} offset 15m) or increase({__name__=~".+_circuitbreaker_state_transitions_total", from="closed"}[15m])) > 3
        labels:
          severity: warning
        annotations:
          summary: "The breaker of {{ $labels.target }} keeps closing and opening again."
      - alert: CallsFailing
        expr: sum by (job, service) (label_replace(rate(podrpc_client_calls_seconds_count{outcome!~"success|client_error|cancelled"}[5m]), "service", "$1", "exported_service", "(.+)")) / sum by (job, service) (label_replace(rate(podrpc_client_calls_seconds_count[5m]), "service", "$1", "exported_service", "(.+)")) > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Over 5% of the calls from {{ $labels.job }} to {{ $labels.service }} fail."
      - alert: LivingOnFallbacks
        expr: sum by (job, service, method) (label_replace(rate(podrpc_client_fallbacks_total[5m]), "service", "$1", "exported_service", "(.+)")) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.service }}.{{ $labels.method }} has used fallbacks for 15 minutes."
      - alert: ServerFallingBehind
        expr: sum by (job, reason) (rate(podrpc_server_refusals_total{reason=~"REQUEST_EXPIRED|OVERLOADED"}[5m])) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} drops requests that it cannot start in time."
      - alert: HandlersSaturated
        expr: sum by (job, queue) (podrpc_server_handlers_active) / sum by (job, queue) (podrpc_server_handlers_limit) > 0.9
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Over 90% of the handlers of {{ $labels.queue }} have been in use for 10 minutes."
      - alert: RequestsGivenUp
        expr: sum by (job, reason) ((podrpc_server_refusals_total{reason=~"GAVE_UP|TOO_MANY_DELIVERIES"} unless podrpc_server_refusals_total{reason=~"GAVE_UP|TOO_MANY_DELIVERIES"} offset 15m) or increase(podrpc_server_refusals_total{reason=~"GAVE_UP|TOO_MANY_DELIVERIES"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} gave up on a request ({{ $labels.reason }}). Its log names the request."
