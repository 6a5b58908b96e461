spring:
  application:
    name: session-manager
podrpc:
  server:
    grace-period: 5s
  breaker:
    fail-on-status: 500-599
  targets:
    pods:
      pattern: "sessions.request.*"
      breaker:
        consecutive-failures: 1
management:
  endpoints:
    web:
      exposure:
        include: health, breakers
server:
  address: 127.0.0.1
