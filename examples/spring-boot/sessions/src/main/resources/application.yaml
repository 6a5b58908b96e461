spring:
  application:
    name: session-manager
  main:
    web-application-type: none
podrpc:
  server:
    grace-period: 2m
sessions:
  token: ${SESSIONS_TOKEN}
