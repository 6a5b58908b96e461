# Two pods of the service, and one run of the caller. The image is built from the Dockerfile here,
# and the secret "rabbitmq" holds the broker's URI.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pipecat-manager
spec:
  replicas: 2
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
          image: example-pipecat:0.2.0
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
          image: example-pipecat:0.2.0
          args: [dev.podrpc.examples.pipecat.PipecatCaller]
          env:
            - name: AMQP_URI
              valueFrom:
                secretKeyRef:
                  name: rabbitmq
                  key: uri
