<configuration>
  <appender name="err" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0} %msg%n%ex{8}</pattern>
    </encoder>
  </appender>
  <logger name="dev.podrpc" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="err"/>
  </root>
</configuration>
