<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} - %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Its services fail thousands of times on purpose. -->
  <logger name="dev.orrery.TurmoilTest" level="OFF"/>
  <root level="INFO">
    <appender-ref ref="out"/>
  </root>
</configuration>
