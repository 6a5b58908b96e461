FROM eclipse-temurin:17-jre
COPY target/lib /app
COPY target/example-pipecat-0.3.0.jar /app
ENTRYPOINT ["java", "-cp", "/app/*"]
CMD ["dev.podrpc.examples.pipecat.PipecatPod"]
