# Two pods of the service, and one run of the caller. The image is built from the Dockerfile here,
# and the secret "rabbitmq" holds the broker's URI.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pipecat-manager
spec:
  replicas: 2
  minReadySeconds: 10
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app: pipecat-manager
  template:
    metadata:
      labels:
        app: pipecat-manager
    spec:
      # 30 s for sessions to end, 20 s for close(), and some to spare.
      terminationGracePeriodSeconds: 60
      containers:
        - name: pod
          image: example-pipecat:0.3.0
          # snippet:downward
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: POD_UID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.uid
            # end:downward
            - name: AMQP_URI
              valueFrom:
                secretKeyRef:
                  name: rabbitmq
                  key: uri
            - name: PROBE_PORT
              value: "8080"
          # The pod answers only once it is serving, so a release that cannot serve never rolls out.
          startupProbe:
            httpGet: {path: /live, port: 8080}
            periodSeconds: 2
            failureThreshold: 30
          readinessProbe:
            httpGet: {path: /ready, port: 8080}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /live, port: 8080}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: pipecat-caller
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: caller
          image: example-pipecat:0.3.0
          args: [dev.podrpc.examples.pipecat.PipecatCaller]
          env:
            - name: AMQP_URI
              valueFrom:
                secretKeyRef:
                  name: rabbitmq
                  key: uri
