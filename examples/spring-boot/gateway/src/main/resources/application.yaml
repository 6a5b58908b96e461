spring:
  application:
    name: gateway
podrpc:
  methods:
    sessions:
      pattern: "SessionsV1.*"
      attempts: 5
  targets:
    pods:
      pattern: "sessions.request.*"
      breaker:
        consecutive-failures: 3
sessions:
  token: ${SESSIONS_TOKEN}
management:
  endpoints:
    web:
      exposure:
        include: health, breakers
server:
  address: 127.0.0.1
